// The sums of src/autoregression.ts, for four replications at once: each is a lane, with its own stream and buffer.
// A step must wait for the one before, so two vectors, A and B, take little longer than one would.
import { BLOCK, resetStream, STREAM_BYTES } from "./stream";
import { fillNormal } from "./ziggurat";

const LANES: i32 = 4;
/** A weight below this no longer counts, and is dropped between blocks lest it stick at a slow denormal. */
const NEGLIGIBLE: f64 = 1e-40;

/** Five sums and then y, of four lanes each. */
const STATE = memory.data(6 * LANES * 8, 16);
const STREAMS = memory.data(LANES * STREAM_BYTES, 16);
const NORMALS = memory.data(LANES * BLOCK * 8, 16);
/** The decay and the discount, as vectors. The loop has no registers left for them. */
const FACTORS = memory.data(32, 16);
const LENGTH = memory.data(8, 8);

// Only a type argument can carry a constant into the offset of a load: `alignof` gives 0 and 1.
type A = u8;
type B = u16;

/** Steps left in the trajectory under way, and the weight of the next. */
let stepsLeft: i64 = 0;
let nextWeight: f64 = 1;

/** Where the sums are read. */
export function autoregressionSums(): usize {
  return STATE;
}

/** Begins replications `first` to `first + 3` of a key. */
export function startAutoregression(k0: u32, k1: u32, k2: u32, k3: u32, first: u32): void {
  for (let lane = 0; lane < LANES; lane++) {
    v128.store(STREAMS + lane * STREAM_BYTES, i32x4(k0, k1, k2, k3));
    resetStream(STREAMS + lane * STREAM_BYTES, first + lane);
  }
  for (let offset = 0; offset < 6 * LANES * 8; offset += 16) v128.store(offset, f64x2.splat(0), STATE);
  stepsLeft = 0;
}

function noise<Pair>(at: i32): v128 {
  const low = v128.load64_zero(at, NORMALS + BLOCK * 16 * alignof<Pair>());
  return v128.load64_lane(at, low, 1, NORMALS + BLOCK * 16 * alignof<Pair>() + BLOCK * 8);
}

/** Takes `count` more steps, at most BLOCK and, but for the last call, a multiple of four. */
export function advanceAutoregression(lanes: i32, count: i32, steps: f64, decay: f64, discount: f64): void {
  for (let lane = 0; lane < lanes; lane++) fillNormal(STREAMS + lane * STREAM_BYTES, NORMALS + lane * BLOCK * 8, count);

  v128.store(FACTORS, f64x2.splat(decay));
  v128.store(FACTORS, f64x2.splat(discount), 16);
  let squaresA = v128.load(STATE);
  let squaresB = v128.load(STATE, 16);
  let fourthsA = v128.load(STATE, 32);
  let fourthsB = v128.load(STATE, 48);
  let changesA = v128.load(STATE, 64);
  let changesB = v128.load(STATE, 80);
  let discountedA = v128.load(STATE, 96);
  let discountedB = v128.load(STATE, 112);
  let yA = v128.load(STATE, 160);
  let yB = v128.load(STATE, 176);
  let weight = f64x2.splat(nextWeight < NEGLIGIBLE ? 0 : nextWeight);
  // Through memory, or V8 would convert it again for every trajectory.
  store<i64>(LENGTH, i64(steps));
  let left = stepsLeft;

  for (let at = 0; count > 0; ) {
    const isStart = left === 0;
    if (isStart) left = load<i64>(LENGTH);
    const stretch = i32(min(left, i64(count)));
    const end = at + stretch * 8;
    // From y = 0 most of a step adds nothing.
    if (isStart) {
      yA = inline.always(noise<A>(at));
      yB = inline.always(noise<B>(at));
      discountedA = f64x2.add(discountedA, f64x2.mul(yA, yA));
      discountedB = f64x2.add(discountedB, f64x2.mul(yB, yB));
      weight = v128.load(FACTORS, 16);
      at += 8;
    }
    for (; at < end; at += 8) {
      const qA = f64x2.mul(yA, yA);
      yA = f64x2.add(f64x2.mul(v128.load(FACTORS), yA), inline.always(noise<A>(at)));
      const nextA = f64x2.mul(yA, yA);
      squaresA = f64x2.add(squaresA, qA);
      fourthsA = f64x2.add(fourthsA, f64x2.mul(qA, qA));
      changesA = f64x2.add(changesA, f64x2.mul(qA, f64x2.sub(nextA, qA)));
      discountedA = f64x2.add(discountedA, f64x2.mul(weight, nextA));
      // Stored only so that V8 finishes A before it begins B; otherwise it runs out of registers.
      v128.store(STATE, changesA, 64);
      v128.store(STATE, discountedA, 96);
      v128.store(STATE, fourthsA, 32);
      v128.store(STATE, squaresA);

      const qB = f64x2.mul(yB, yB);
      yB = f64x2.add(f64x2.mul(v128.load(FACTORS), yB), inline.always(noise<B>(at)));
      const nextB = f64x2.mul(yB, yB);
      squaresB = f64x2.add(squaresB, qB);
      fourthsB = f64x2.add(fourthsB, f64x2.mul(qB, qB));
      changesB = f64x2.add(changesB, f64x2.mul(qB, f64x2.sub(nextB, qB)));
      discountedB = f64x2.add(discountedB, f64x2.mul(weight, nextB));
      weight = f64x2.mul(weight, v128.load(FACTORS, 16));
    }
    count -= stretch;
    left -= stretch;
    if (left === 0) {
      v128.store(STATE, f64x2.add(v128.load(STATE, 128), f64x2.mul(yA, yA)), 128);
      v128.store(STATE, f64x2.add(v128.load(STATE, 144), f64x2.mul(yB, yB)), 144);
    }
  }

  v128.store(STATE, squaresA);
  v128.store(STATE, squaresB, 16);
  v128.store(STATE, fourthsA, 32);
  v128.store(STATE, fourthsB, 48);
  v128.store(STATE, changesA, 64);
  v128.store(STATE, changesB, 80);
  v128.store(STATE, discountedA, 96);
  v128.store(STATE, discountedB, 112);
  v128.store(STATE, yA, 160);
  v128.store(STATE, yB, 176);
  stepsLeft = left;
  nextWeight = f64x2.extract_lane(weight, 0);
}
