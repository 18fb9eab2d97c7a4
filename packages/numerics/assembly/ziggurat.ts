// Standard normal draws by the ziggurat method. Marsaglia and Tsang (2000), J. Stat. Softw. 5(8).
//
// Strips of equal area cover f(x) = exp(−x²/2). Strip i reaches out to x_i and up from f(x_i) to f(x_{i+1}); the part
// of strip 0 beyond x_1 stands for the tail. A draw takes 32 bits: the low 10 pick the strip, and the high 22 a point
// across it. All but 0.4% of points lie within x_{i+1}, under the curve for certain.
import { BLOCK, generate, generatorOf, NORMAL, REPAIR, rotateLeft, toUniform } from "./stream";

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
/** Words are made this many bytes before they are read, since reading part of a vector just stored is slow. */
const LEAD: usize = 64;
const WORDS = memory.data(BLOCK * 4, 16);
/** For each group of four draws that has doubtful ones: its offset in WORDS, plus a bit for each of them. */
const DOUBTFUL = memory.data(BLOCK + 4, 16);
const SPARE = memory.data(16, 16);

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

/** The entries of WIDTHS for two words. */
function gather(first: u32, second: u32): v128 {
  const low = v128.load64_zero((first & (STRIPS - 1)) << 3, WIDTHS);
  return v128.load64_lane((second & (STRIPS - 1)) << 3, low, 1, WIDTHS);
}

/** Marsaglia's (1964) draw from beyond TAIL_START. */
function tail(stream: usize): f64 {
  let excess: f64;
  let height: f64;
  do {
    generate(stream, REPAIR, SPARE, 16);
    const uniforms = toUniform(v128.load(SPARE));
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
    generate(stream, REPAIR, SPARE, 16);
    const floor = load<f64>(offset, HEIGHTS);
    const uniform = f64x2.extract_lane(toUniform(v128.load(SPARE)), 0);
    if (floor + uniform * (load<f64>(offset, HEIGHTS + 8) - floor) < density(x)) return x;
    word = load<i32>(SPARE, 8);
  }
}

/**
 * Writes `count` draws, rounded up to four and at most BLOCK. Doubtful ones are settled after the loop, in order and
 * from a generator of their own: so the loop has no branch, and the sequence does not depend on the sizes of the fills.
 */
export function fillNormal(stream: usize, out: usize, count: usize): void {
  const bytes = count * 4;
  generate(stream, NORMAL, WORDS, min(bytes, LEAD));
  const state = inline.always(generatorOf(stream, NORMAL));
  let s0 = v128.load(state);
  let s1 = v128.load(state, 16);
  let s2 = v128.load(state, 32);
  let s3 = v128.load(state, 48);

  const pointBits = v128.load32_splat(memory.data<i32>([-STRIPS]));
  const centre = v128.load32_splat(memory.data<i32>([STRIPS / 2]));
  let listed: usize = 0;
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    // The step of `generate`, which mostly waits on itself: here the rest of the loop fills those waits.
    if (offset + LEAD < bytes) {
      v128.store(offset, i64x2.add(inline.always(rotateLeft(i64x2.add(s0, s3), 23)), s0), WORDS + LEAD);
      const shifted = i64x2.shl(s1, 17);
      s2 = v128.xor(s2, s0);
      s3 = v128.xor(s3, s1);
      s1 = v128.xor(s1, s2);
      s0 = v128.xor(s0, s3);
      s2 = v128.xor(s2, shifted);
      s3 = inline.always(rotateLeft(s3, 45));
    }
    const points = v128.or(v128.and(v128.load(offset, WORDS), pointBits), centre);
    const low = inline.always(gather(load<u32>(offset, WORDS), load<u32>(offset, WORDS + 4)));
    const high = inline.always(gather(load<u32>(offset, WORDS + 8), load<u32>(offset, WORDS + 12)));
    const to = out + offset * 2;
    v128.store(to, f64x2.mul(f64x2.convert_low_i32x4_s(points), low));
    v128.store(to, f64x2.mul(f64x2.convert_low_i32x4_s(i32x4.shuffle(points, points, 2, 3, 2, 3)), high), 16);
    const certain = i32x4.shl(i32x4.shuffle(low, high, 0, 2, 4, 6), 16);
    const doubtful = i32x4.bitmask(i32x4.sub(certain, i32x4.abs(points)));
    store<u32>(listed * 4, offset + doubtful, DOUBTFUL);
    listed += usize(doubtful !== 0);
  }
  v128.store(state, s0);
  v128.store(state, s1, 16);
  v128.store(state, s2, 32);
  v128.store(state, s3, 48);

  for (let i: usize = 0; i < listed; i++) {
    let entry = load<u32>(i * 4, DOUBTFUL);
    do {
      const offset = (entry & ~15) + 4 * ctz(entry);
      store<f64>(out + offset * 2, repair(stream, load<i32>(offset, WORDS)));
      entry &= entry - 1;
    } while (entry & 15);
  }
}
