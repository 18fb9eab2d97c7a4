// The sums of src/autoregression.ts, for two replications at once: each is a lane, with its own stream and buffer.
import { BLOCK, resetStream, STREAM_BYTES } from "./stream";
import { fillNormal } from "./ziggurat";

/** A weight below this no longer counts, and would slow the loop by sticking at a denormal. */
const NEGLIGIBLE: f64 = 1e-40;

/** Five sums, then y and the weight; two lanes each. */
const STATE = memory.data(7 * 16, 16);
const STREAMS = memory.data(2 * STREAM_BYTES, 16);
const NORMALS = memory.data(2 * BLOCK * 8, 16);

/** Steps left in the trajectory under way. */
let left: i64 = 0;

/** Where the sums are read. */
export function autoregressionSums(): usize {
  return STATE;
}

/** Begins replications `first` and `first + 1` of a key. */
export function startAutoregression(k0: u32, k1: u32, k2: u32, k3: u32, first: u32): void {
  for (let lane = 0; lane < 2; lane++) {
    v128.store(STREAMS + lane * STREAM_BYTES, i32x4(k0, k1, k2, k3));
    resetStream(STREAMS + lane * STREAM_BYTES, first + lane);
  }
  for (let offset = 0; offset < 7 * 16; offset += 16) v128.store(offset, f64x2.splat(0), STATE);
  v128.store(STATE, f64x2.splat(1), 96);
  left = 0;
}

/** Takes `count` more steps, at most BLOCK and, but for the last call, a multiple of four. */
export function advanceAutoregression(lanes: i32, count: i32, steps: f64, decay: f64, discount: f64): void {
  for (let lane = 0; lane < lanes; lane++) fillNormal(STREAMS + lane * STREAM_BYTES, NORMALS + lane * BLOCK * 8, count);

  const decays = f64x2.splat(decay);
  const discounts = f64x2.splat(discount);
  const negligible = v128.load64_splat(memory.data<f64>([NEGLIGIBLE]));
  let squares = v128.load(STATE);
  let fourths = v128.load(STATE, 16);
  let changes = v128.load(STATE, 32);
  let discounted = v128.load(STATE, 48);
  let y = v128.load(STATE, 80);
  let weight = v128.load(STATE, 96);
  let q = f64x2.mul(y, y);

  for (let at = 0; count > 0; ) {
    if (left === 0) left = i64(steps);
    const stretch = i32(min(left, i64(count)));
    const end = at + stretch * 8;
    do {
      const noise = v128.load64_lane(at, v128.load64_zero(at, NORMALS), 1, NORMALS + BLOCK * 8);
      y = f64x2.add(f64x2.mul(decays, y), noise);
      const next = f64x2.mul(y, y);
      squares = f64x2.add(squares, q);
      fourths = f64x2.add(fourths, f64x2.mul(q, q));
      changes = f64x2.add(changes, f64x2.mul(q, f64x2.sub(next, q)));
      discounted = f64x2.add(discounted, f64x2.mul(weight, next));
      weight = v128.and(f64x2.mul(weight, discounts), f64x2.ge(weight, negligible));
      q = next;
      at += 8;
    } while (at < end);
    count -= stretch;
    left -= stretch;
    if (left === 0) {
      v128.store(STATE, f64x2.add(v128.load(STATE, 64), q), 64);
      y = f64x2.splat(0);
      q = y;
      weight = f64x2.splat(1);
    }
  }

  v128.store(STATE, squares);
  v128.store(STATE, fourths, 16);
  v128.store(STATE, changes, 32);
  v128.store(STATE, discounted, 48);
  v128.store(STATE, y, 80);
  v128.store(STATE, weight, 96);
}
