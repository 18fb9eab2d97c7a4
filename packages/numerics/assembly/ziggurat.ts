// Standard normal draws by the ziggurat method. Marsaglia and Tsang (2000), J. Stat. Softw. 5(8).
//
// Strips of equal area cover f(x) = exp(−x²/2). Strip i reaches out to x_i and up from f(x_i) to f(x_{i+1}); the part
// of strip 0 beyond x_1 stands for the tail. A draw takes 32 bits: the low 10 pick the strip, and the high 22 a point
// across it. All but 0.4% of points lie within x_{i+1}, under the curve for certain.
import { BLOCK, generateOne, generatorOf, NORMAL, REPAIR, rotateLeft, toUniform } from "./stream";

const STRIPS: i32 = 1024;
/** x_1 and the area of a strip: the pair for which the top strip ends at f = 1. */
const TAIL_START: f64 = 4.038849846109504;
const AREA: f64 = 0.001226324646353088;

/**
 * x_i/2³¹, with the last 16 bits of the double replaced by ⌊2¹⁵·x_{i+1}/x_i⌋, so that one load fetches both.
 * That moves x_i by under 2⁻³⁶ of itself, far less than the spacing of the points.
 */
const WIDTHS = memory.data(STRIPS * 8, 16);
/** f(x_i). */
const HEIGHTS = memory.data((STRIPS + 1) * 8, 16);
/** Bytes of words in a group of sixteen draws, which are tested together. */
const GROUP: usize = 64;
/** Words are made a group before they are read, since reading part of a vector just stored is slow. */
const LEAD: usize = 2 * GROUP;
const WORDS = memory.data(BLOCK * 4, 16);
/** The offset in WIDTHS of each word's strip. */
const ENTRIES = memory.data(BLOCK * 4, 16);
/** For each group that has doubtful draws: its offset in WORDS times 2¹⁶, plus a bit for each of them. */
const DOUBTFUL = memory.data(BLOCK / 4 + 4, 16);

function density(x: f64): f64 {
  return NativeMath.exp(-0.5 * x * x);
}

function buildTables(): void {
  let x = AREA / density(TAIL_START);
  let above = TAIL_START;
  for (let i = 0; i < STRIPS; i++) {
    const certain = u64((above / x) * 32768);
    store<u64>(WIDTHS + i * 8, ((reinterpret<u64>(x / 2147483648.0) >> 16) << 16) | certain);
    store<f64>(HEIGHTS + (i + 1) * 8, density(above));
    x = above;
    above = i < STRIPS - 2 ? sqrt(-2 * NativeMath.log(AREA / x + density(x))) : 0;
  }
}

buildTables();

/** The widths of two draws, from their offset in ENTRIES. Only a type argument can carry a constant into a load. */
function gather<Quarter, Half>(offset: usize): v128 {
  const first = load<u32>(offset, ENTRIES + 16 * alignof<Quarter>() + 8 * alignof<Half>());
  const second = load<u32>(offset, ENTRIES + 16 * alignof<Quarter>() + 8 * alignof<Half>() + 4);
  return v128.load64_lane(second, v128.load64_zero(first, WIDTHS), 1, WIDTHS);
}

/** Writes the draws of quarter `alignof<Quarter>()` of a group. A lane of the answer is negative if its draw is doubtful. */
function place<Quarter>(offset: usize, to: usize, pointBits: v128, centre: v128): v128 {
  const points = v128.or(v128.and(v128.load(offset, WORDS + 16 * alignof<Quarter>()), pointBits), centre);
  const low = inline.always(gather<Quarter, u8>(offset));
  const high = inline.always(gather<Quarter, u16>(offset));
  const lastTwo = i32x4.shuffle(points, points, 2, 3, 2, 3);
  v128.store(to, f64x2.mul(f64x2.convert_low_i32x4_s(points), low), 32 * alignof<Quarter>());
  v128.store(to, f64x2.mul(f64x2.convert_low_i32x4_s(lastTwo), high), 32 * alignof<Quarter>() + 16);
  const certain = i32x4.shl(i32x4.shuffle(low, high, 0, 2, 4, 6), 16);
  return i32x4.sub(certain, i32x4.abs(points));
}

/** Marsaglia's (1964) draw from beyond TAIL_START. */
function tail(stream: usize): f64 {
  let excess: f64;
  let height: f64;
  do {
    const uniforms = toUniform(generateOne(stream, REPAIR));
    excess = -NativeMath.log(f64x2.extract_lane(uniforms, 0)) / TAIL_START;
    height = -NativeMath.log(f64x2.extract_lane(uniforms, 1));
  } while (2 * height <= excess * excess);
  return TAIL_START + excess;
}

/** The whole method, for a word that the quick test could not accept. */
function repair(stream: usize, word: i32): f64 {
  while (true) {
    const offset = (word & (STRIPS - 1)) << 3;
    const x = f64((word & -STRIPS) | (STRIPS / 2)) * load<f64>(offset, WIDTHS);
    if (offset === 0) return abs(x) < TAIL_START ? x : copysign(tail(stream), x);
    const bits = inline.always(generateOne(stream, REPAIR));
    const floor = load<f64>(offset, HEIGHTS);
    const uniform = f64x2.extract_lane(inline.always(toUniform(bits)), 0);
    if (floor + uniform * (load<f64>(offset, HEIGHTS + 8) - floor) < density(x)) return x;
    word = i32x4.extract_lane(bits, 2);
  }
}

/**
 * Writes `count` draws, rounded up to four and at most BLOCK, and may spoil `out` up to a multiple of sixteen. Doubtful
 * ones are settled after the loop, in order and from a generator of their own: so the loop never branches on a draw,
 * and the sequence does not depend on the sizes of the fills.
 */
export function fillNormal(stream: usize, out: usize, count: usize): void {
  const bytes = (count * 4 + 15) & ~15;
  const state = inline.always(generatorOf(stream, NORMAL));
  let s0 = v128.load(state);
  let s1 = v128.load(state, 16);
  let s2 = v128.load(state, 32);
  let s3 = v128.load(state, 48);

  const pointBits = v128.load32_splat(memory.data<i32>([-STRIPS]));
  const centre = v128.load32_splat(memory.data<i32>([STRIPS / 2]));
  let made: usize = 0;
  let listed: usize = 0;
  for (let offset: usize = 0; offset < bytes; offset += GROUP) {
    // The step of `generate`, which mostly waits on itself: here the rest of the loop fills those waits.
    for (const end = min(bytes, offset + LEAD); made < end; made += 16) {
      const words = i64x2.add(inline.always(rotateLeft(i64x2.add(s0, s3), 23)), s0);
      v128.store(made, words, WORDS);
      v128.store(made, i32x4.shl(v128.andnot(words, pointBits), 3), ENTRIES);
      const shifted = i64x2.shl(s1, 17);
      s2 = v128.xor(s2, s0);
      s3 = v128.xor(s3, s1);
      s1 = v128.xor(s1, s2);
      s0 = v128.xor(s0, s3);
      s2 = v128.xor(s2, shifted);
      s3 = inline.always(rotateLeft(s3, 45));
    }
    const to = out + offset * 2;
    const first = inline.always(place<u8>(offset, to, pointBits, centre));
    const low = i16x8.narrow_i32x4_s(first, inline.always(place<u16>(offset, to, pointBits, centre)));
    const third = inline.always(place<u32>(offset, to, pointBits, centre));
    const high = i16x8.narrow_i32x4_s(third, inline.always(place<u64>(offset, to, pointBits, centre)));
    const doubtful = i8x16.bitmask(i8x16.narrow_i16x8_s(low, high));
    store<u32>(listed * 4, (offset << 16) + doubtful, DOUBTFUL);
    listed += usize(doubtful !== 0);
  }
  v128.store(state, s0);
  v128.store(state, s1, 16);
  v128.store(state, s2, 32);
  v128.store(state, s3, 48);

  for (let i: usize = 0; i < listed; i++) {
    let entry = load<u32>(i * 4, DOUBTFUL);
    do {
      const offset: usize = (entry >> 16) + 4 * ctz(entry);
      // The last group may end in words of an earlier fill.
      if (offset >= bytes) return;
      store<f64>(out + offset * 2, repair(stream, load<i32>(offset, WORDS)));
      entry &= entry - 1;
    } while (entry & 0xffff);
  }
}
