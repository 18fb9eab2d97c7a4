// The flow of src/counts.ts, which lays out the tables and describes the draws.
import { binomial } from "./counts-binomial";
import { bytes, normal, openStream, uniform } from "./counts-stream";
import { uniformSum } from "./counts-uniform-sum";

// As in src/counts-tables.ts.
const MOST_NARROW: u32 = 15;
const MOST_SINGLY: i64 = 4;
const NARROW_CROWD: i64 = 128;
const WIDE_CROWD: i64 = 4;

// A state's record. It begins with 16 signed bytes: the limits of its transitions.
const STATE_BYTES: u32 = 64;
const WALKERS: usize = 16;
const FIRST: usize = 24;
const DEGREE: usize = 28;
const COMPONENT_START: usize = 32;
const COMPONENT_END: usize = 36;
const MIXED: usize = 40;
const CLOSED: usize = 44;
const REWARD_AT: usize = 48;

// A transition's record.
const TRANSITION_BYTES: u32 = 56;
const COUNT_AT: usize = 0;
const MEAN: usize = 8;
const CUMULATIVE: usize = 16;
const TO: usize = 24;
const FROM: usize = 28;
const OWED: usize = 32;
const DEVIATION: usize = 40;
const CHANCE: usize = 48;

const GROUPS_A_CALL = 1024;
const LOWEST_BYTES: i64 = (i64(0x80808080) << 32) | 0x80808080;
/** Sixteen bytes of −128 and sixteen of 127: a window on them raises the unused lanes of a vector past every limit. */
const PADDING = memory.data<i64>([LOWEST_BYTES, LOWEST_BYTES, ~LOWEST_BYTES, ~LOWEST_BYTES], 16);
/** How many of a group's bytes lie below each limit. */
const BELOW = memory.data(i32(MOST_NARROW * 4), 16);

/** Also the number of the end, whose record collects the walkers that finish. */
let size: u32 = 0;
let states: usize = 0;
/** A bit for each state with walkers to move. */
let occupied: usize = 0;
/** A stack of the transitions whose noise is still to be drawn. */
let debts: usize = 0;
let debtsEnd: usize = 0;
let uniformNoise = false;

let cursor: u32 = 0;
let componentStart: u32 = 0;
let componentEnd: u32 = 0;
let earned: f64 = 0;

export function loadCounts(stateCount: u32, statesAt: usize, occupiedAt: usize, debtsAt: usize): void {
  size = stateCount;
  states = statesAt;
  occupied = occupiedAt;
  debts = debtsAt;
  debtsEnd = debtsAt;
}

export function startCounts(k0: u32, k1: u32, k2: u32, k3: u32, replication: u32, isUniform: bool): void {
  openStream(k0, k1, k2, k3, replication);
  uniformNoise = isUniform;
}

function arrive(s: u32, count: i64): void {
  const state = states + s * STATE_BYTES;
  store<i64>(state, load<i64>(state, WALKERS) + count, WALKERS);
  const word = occupied + ((s >> 6) << 3);
  store<u64>(word, load<u64>(word) | (u64(count !== 0) << u64(s)));
}

export function placeCounts(s: u32, count: f64): void {
  arrive(s, i64(count));
}

export function takeCounts(s: u32): f64 {
  const state = states + s * STATE_BYTES;
  const count = load<i64>(state, WALKERS);
  store<i64>(state, 0, WALKERS);
  return f64(count);
}

function owe(transition: usize, count: i64): void {
  const owed = load<i64>(transition, OWED);
  store<i64>(transition, owed + count, OWED);
  if (owed === 0 && count !== 0) {
    store<usize>(debtsEnd, transition);
    debtsEnd += 4;
  }
}

/** Returns the mean reward of the walkers moved. */
function move(transition: usize, count: i64, mixed: bool): f64 {
  const tally = load<usize>(transition, COUNT_AT);
  store<f64>(tally, load<f64>(tally) + f64(count));
  inline.always(arrive(load<u32>(transition, TO), count));
  if (mixed) owe(transition, count);
  return f64(count) * load<f64>(transition, MEAN);
}

/** The transition of a walker that no byte has placed. */
function search(first: usize, degree: u32): usize {
  const u = inline.always(uniform());
  while (degree > 1) {
    const half = degree >> 1;
    const skip = usize(half * TRANSITION_BYTES);
    first += skip & -usize(load<f64>(first + skip - TRANSITION_BYTES, CUMULATIVE) <= u);
    degree -= half;
  }
  return first;
}

/** Adds neighbouring 16-bit lanes: four sums from a, then four from b. */
function fold(a: v128, b: v128): v128 {
  return i16x8.narrow_i32x4_s(i32x4.extadd_pairwise_i16x8_s(a), i32x4.extadd_pairwise_i16x8_s(b));
}

/** Four partial sums of a's bytes, then four of b's. The bytes are below 128. */
function foldBytes(a: v128, b: v128): v128 {
  return i16x8.extadd_pairwise_i8x16_u(i8x16.add(i64x2.shuffle(a, b, 0, 2), i64x2.shuffle(a, b, 1, 3)));
}

/** Counts the bytes below five limits, which with their tallies are as many as stay in registers. */
function countBelow(limits: usize, at: usize, count: usize, out: usize): void {
  const l0 = v128.load8_splat(limits);
  const l1 = v128.load8_splat(limits, 1);
  const l2 = v128.load8_splat(limits, 2);
  const l3 = v128.load8_splat(limits, 3);
  const l4 = v128.load8_splat(limits, 4);
  let n0 = i8x16.splat(0);
  let n1 = n0;
  let n2 = n0;
  let n3 = n0;
  let n4 = n0;
  const end = at + (count & ~15);
  let draws = i8x16.max_s(v128.load(end), v128.load(PADDING + 16 - (count & 15)));
  do {
    n0 = i8x16.sub(n0, i8x16.gt_s(l0, draws));
    n1 = i8x16.sub(n1, i8x16.gt_s(l1, draws));
    n2 = i8x16.sub(n2, i8x16.gt_s(l2, draws));
    n3 = i8x16.sub(n3, i8x16.gt_s(l3, draws));
    n4 = i8x16.sub(n4, i8x16.gt_s(l4, draws));
    draws = v128.load(at);
    at += 16;
  } while (at <= end);
  const pairs = inline.always(fold(inline.always(foldBytes(n0, n1)), inline.always(foldBytes(n2, n3))));
  v128.store(out, i32x4.extadd_pairwise_i16x8_s(pairs));
  const last = u64(i64x2.extract_lane(inline.always(foldBytes(n4, n4)), 0));
  store<u32>(out, u32((last * 0x0001000100010001) >> 48), 16);
}

function splitByBinomials(transition: usize, degree: u32, count: i64, mixed: bool): f64 {
  let reward: f64 = 0;
  for (; degree > 1 && count > 0; degree--, transition += TRANSITION_BYTES) {
    const chance = load<f64>(transition, CHANCE);
    const drawn = i64(binomial(f64(count), abs(chance)));
    const moved = chance > 0 ? drawn : count - drawn;
    reward += move(transition, moved, mixed);
    count -= moved;
  }
  return reward + move(transition, count, mixed);
}

/** Moves a state's walkers one step, and returns their mean reward. */
function split(state: usize, count: i64): f64 {
  const first = load<usize>(state, FIRST);
  const degree = load<u32>(state, DEGREE);
  const mixed = load<bool>(state, MIXED);
  if (!mixed) inline.always(owe(first, count));
  if (degree === 1) return inline.always(move(first, count, mixed));
  const narrow = degree <= MOST_NARROW;
  if (count >= i64(degree) * (narrow ? NARROW_CROWD : WIDE_CROWD)) return splitByBinomials(first, degree, count, mixed);

  let reward: f64 = 0;
  let unplaced = u32(count);
  if (narrow) {
    const at = inline.always(bytes(unplaced));
    if (count <= MOST_SINGLY) {
      unplaced = 0;
      for (let i: usize = 0; i < usize(count); i++) {
        const j = u32(ctz(i8x16.bitmask(i8x16.gt_s(v128.load(state), v128.load8_splat(at + i)))));
        if (j < degree) reward += inline.always(move(first + j * TRANSITION_BYTES, 1, mixed));
        else unplaced++;
      }
    } else {
      for (let j: u32 = 0; j < degree; j += 5) inline.always(countBelow(state + j, at, unplaced, BELOW + j * 4));
      let placed: u32 = 0;
      for (let j: u32 = 0; j < degree; j++) {
        const below = load<u32>(j * 4, BELOW);
        reward += inline.always(move(first + j * TRANSITION_BYTES, below - placed, mixed));
        placed = below;
      }
      unplaced -= placed;
    }
  }
  for (; unplaced > 0; unplaced--) reward += inline.always(move(inline.always(search(first, degree)), 1, mixed));
  return reward;
}

function credit(state: usize, reward: f64): void {
  const tally = load<usize>(state, REWARD_AT);
  store<f64>(tally, load<f64>(tally) + reward);
  earned += reward;
}

/** The first occupied state from s on; `end` or more if there is none before it. */
function nextOccupied(s: u32, end: u32): u32 {
  while (s < end) {
    const bits = load<u64>(occupied + ((s >> 6) << 3)) >> u64(s);
    if (bits) return s + u32(ctz(bits));
    s = (s | 63) + 1;
  }
  return s;
}

/** Moves some groups, and says whether any may be left. */
export function advanceCounts(): bool {
  for (let group = 0; group < GROUPS_A_CALL; group++) {
    let s = inline.always(nextOccupied(cursor, componentEnd));
    if (s >= componentEnd) {
      s = inline.always(nextOccupied(componentStart, size));
      if (s >= size) {
        componentStart = componentEnd = 0;
        return false;
      }
      componentStart = load<u32>(states + s * STATE_BYTES, COMPONENT_START);
      componentEnd = load<u32>(states + s * STATE_BYTES, COMPONENT_END);
    }
    cursor = s + 1;
    const word = occupied + ((s >> 6) << 3);
    store<u64>(word, load<u64>(word) & ~(u64(1) << u64(s)));
    const state = states + s * STATE_BYTES;
    if (load<bool>(state, CLOSED)) continue;
    const count = load<i64>(state, WALKERS);
    store<i64>(state, 0, WALKERS);
    inline.always(credit(state, inline.always(split(state, count))));
  }
  return true;
}

/** Draws some of the noise that is owed, and says whether any is left. */
export function settleCounts(): bool {
  for (let group = 0; group < GROUPS_A_CALL && debtsEnd > debts; group++) {
    debtsEnd -= 4;
    const transition = load<usize>(debtsEnd);
    const count = f64(load<i64>(transition, OWED));
    store<i64>(transition, 0, OWED);
    const deviation = load<f64>(transition, DEVIATION);
    if (deviation === 0) continue;
    const noise = uniformNoise ? uniformSum(count) : inline.always(normal()) * sqrt(count);
    inline.always(credit(load<usize>(transition, FROM), deviation * noise));
  }
  return debtsEnd > debts;
}

/** All the reward since the last call. */
export function earnedCounts(): f64 {
  const reward = earned;
  earned = 0;
  return reward;
}
