// The walkers of src/paths.ts, which states the scheme and writes the tables. Records in memory, by byte:
//
//   column      0 threshold   4 alias   8 own transition   12 chance of its own on a tie (f32)
//   transition  0 (mean, 1)   16 (deviation, 0)   32 (total reward, count)   48 next table   56 arrival
//   walker      0 table       8 offset of its marks   12 its latest mark   16 (reward so far, steps)
//   watch       0 visitors    8 first-visit returns   16 visits   24 every-visit returns   32 a mark for each walker
//   mark        0 visits      8 reward before the first   16 sum of the rewards before each   24 the previous mark
//   turn        0 walker      4 transition   8 reward
//
// A table is the address of its first column and the number of its columns less one. An arrival is the address of the
// next state's watch, END, or 0 for a state that nobody watches.
import { BLOCK, fillBits, fillUniform, resetStream, STREAM_BYTES } from "./stream";
import { fillNormal } from "./ziggurat";

const WALKERS: i32 = 32;
const END: usize = 1;
/** √3/2³¹ gives odd words a variance of 1. */
const UNIFORM_SCALE: f64 = 1.7320508075688772 / 2147483648.0;

const STREAM = memory.data(STREAM_BYTES, 16);
const POOL = memory.data(WALKERS * 32, 16);
const WORDS = memory.data(BLOCK * 8, 16);
const NOISE = memory.data(BLOCK * 8, 16);
const TURNS = memory.data(BLOCK * 16, 16);
/** Two uniforms for ties, which are drawn in pairs. */
const TIES = memory.data(16, 16);

let startTable: u64 = 0;
let unstarted: i64 = 0;
/** Offsets in the pool: of the walker whose turn it is, and past the last walker. */
let current: usize = 0;
let poolEnd: usize = 0;
let ties: u32 = 0;

/** Where a recorded walk leaves its turns. */
export function pathTurns(): usize {
  return TURNS;
}

export function startPaths(k0: u32, k1: u32, k2: u32, k3: u32, replication: u32, start: usize, count: f64): void {
  v128.store(STREAM, i32x4(k0, k1, k2, k3));
  resetStream(STREAM, replication);
  startTable = load<u64>(start);
  poolEnd = usize(min(count, f64(WALKERS))) * 32;
  unstarted = i64(count) - i64(poolEnd / 32);
  current = 0;
  ties = 0;
  for (let walker: usize = 0; walker < poolEnd; walker += 32) {
    store<u64>(walker, startTable, POOL);
    store<u64>(walker, u64(walker + 32), POOL + 8);
    v128.store(walker, f64x2.splat(0), POOL + 16);
  }
}

/** Leaves a word in WORDS and a draw of variance 1 in NOISE for each of `count` turns. */
function draw(count: usize, normal: bool): void {
  if (normal) {
    fillBits(STREAM, WORDS, count);
    fillNormal(STREAM, NOISE, count);
    return;
  }
  fillBits(STREAM, WORDS, 2 * count);
  const scale = v128.load64_splat(memory.data<f64>([UNIFORM_SCALE]));
  const one = v128.load32_splat(memory.data<i32>([1]));
  for (let to: usize = 0, from: usize = 0; to < count * 4; to += 16, from += 32) {
    const low = v128.load(from, WORDS);
    const high = v128.load(from, WORDS + 16);
    v128.store(to, i32x4.shuffle(low, high, 0, 2, 4, 6), WORDS);
    const odd = v128.or(i32x4.shuffle(low, high, 1, 3, 5, 7), one);
    v128.store(from, f64x2.mul(f64x2.convert_low_i32x4_s(odd), scale), NOISE);
    v128.store(from, f64x2.mul(f64x2.convert_low_i32x4_s(i32x4.shuffle(odd, odd, 2, 3, 2, 3)), scale), NOISE + 16);
  }
}

function columnOf(walker: usize, word: u32): usize {
  return load<u32>(walker, POOL) + ((word & load<u32>(walker, POOL + 4)) << 4);
}

function breakTie(column: usize): usize {
  if (!(ties & 1)) fillUniform(STREAM, TIES, 2);
  const uniform = load<f64>((ties++ & 1) * 8, TIES);
  return uniform < f64(load<f32>(column, 12)) ? load<u32>(column, 8) : load<u32>(column, 4);
}

/** `at` is the turn's offset in WORDS. */
function take(walker: usize, transition: usize, at: usize, recorded: bool): void {
  const noise = v128.load64_splat(at * 2, NOISE);
  const earned = f64x2.add(v128.load(transition), f64x2.mul(v128.load(transition, 16), noise));
  v128.store(transition, f64x2.add(v128.load(transition, 32), earned), 32);
  v128.store(walker, f64x2.add(v128.load(walker, POOL + 16), earned), POOL + 16);
  store<u64>(walker, load<u64>(transition, 48), POOL);
  if (recorded) {
    store<u32>(at * 4, load<u32>(walker, POOL + 8) / 32 - 1, TURNS);
    store<u32>(at * 4, transition, TURNS + 4);
    store<f64>(at * 4, f64x2.extract_lane(earned, 0), TURNS + 8);
  }
}

function visit(walker: usize, watch: usize): void {
  const mark = watch + load<u32>(walker, POOL + 8);
  const before = load<f64>(walker, POOL + 16);
  const visits = load<f64>(mark);
  store<f64>(mark, visits + 1);
  if (visits > 0) {
    store<f64>(mark, load<f64>(mark, 16) + before, 16);
    return;
  }
  v128.store(mark, f64x2.splat(before), 8);
  store<u32>(mark, load<u32>(walker, POOL + 12), 24);
  store<u32>(walker, mark, POOL + 12);
}

/** A return is the trajectory's total less what was earned before. Gives the walker that moves next. */
function finish(walker: usize): usize {
  const total = load<f64>(walker, POOL + 16);
  for (let mark = load<u32>(walker, POOL + 12); mark; mark = load<u32>(mark, 24)) {
    const watch = mark - load<u32>(walker, POOL + 8);
    const visits = load<f64>(mark);
    store<f64>(watch, load<f64>(watch) + 1);
    store<f64>(watch, load<f64>(watch, 8) + (total - load<f64>(mark, 8)), 8);
    store<f64>(watch, load<f64>(watch, 16) + visits, 16);
    store<f64>(watch, load<f64>(watch, 24) + (visits * total - load<f64>(mark, 16)), 24);
    store<f64>(mark, 0);
  }
  if (unstarted > 0) {
    unstarted--;
    store<u64>(walker, startTable, POOL);
    store<u32>(walker, 0, POOL + 12);
    v128.store(walker, f64x2.splat(0), POOL + 16);
    return walker + 32;
  }
  poolEnd -= 32;
  v128.store(walker, v128.load(poolEnd, POOL), POOL);
  v128.store(walker, v128.load(poolEnd, POOL + 16), POOL + 16);
  return walker;
}

function takeTurns(count: usize, recorded: bool): usize {
  let walker = current;
  let at: usize = 0;
  while (at < count * 4 && poolEnd > 0) {
    const stop = min(count * 4, at + (poolEnd - walker) / 8);
    let column: usize;
    let arrival: usize = 0;
    // This loop leaves whatever is rare to the one around it: a call inside would push its variables out of registers.
    do {
      const word = load<u32>(at, WORDS);
      column = inline.always(columnOf(walker, word));
      const threshold = load<u32>(column);
      if (word === threshold) break;
      const transition = load<u32>(column + (usize(word < threshold) << 2), 4);
      inline.always(take(walker, transition, at, recorded));
      at += 4;
      arrival = load<u32>(transition, 56);
      if (arrival) break;
      walker += 32;
    } while (at < stop);

    if (!arrival && at < stop) {
      const transition = breakTie(column);
      take(walker, transition, at, recorded);
      at += 4;
      arrival = load<u32>(transition, 56);
      if (!arrival) walker += 32;
    }
    if (arrival === END) walker = inline.always(finish(walker));
    else if (arrival) {
      inline.always(visit(walker, arrival));
      walker += 32;
    }
    if (walker >= poolEnd) walker = 0;
  }
  current = walker;
  return at / 4;
}

/** Takes `count` more turns, a multiple of four and at most BLOCK, or fewer if the data set ends. Gives their number. */
export function advancePaths(count: usize, normal: bool, recorded: bool): usize {
  draw(count, normal);
  return recorded ? inline.always(takeTurns(count, true)) : inline.always(takeTurns(count, false));
}

/** Moves the tallies of the transitions into a count for each and a reward for each state. */
export function collectPaths(transition: usize, first: usize, states: usize, counts: usize, rewards: usize): void {
  let t: u32 = 0;
  for (let state: usize = 0; state < states; state++) {
    let reward: f64 = 0;
    for (const end = load<u32>(first + state * 4, 4); t < end; t++, transition += 64) {
      reward += load<f64>(transition, 32);
      store<f64>(counts + t * 8, load<f64>(transition, 40));
      v128.store(transition, f64x2.splat(0), 32);
    }
    store<f64>(rewards + state * 8, reward);
  }
}
