// Writes a chain into the memory of assembly/paths.ts, which describes the records.
import { aliasBuilder, aliasColumns } from "./alias.ts";
import { newInstance, type Wasm } from "./wasm.ts";

/** A Markov chain with rewards. The transitions from s are `first[s]` to `first[s + 1] - 1`, and state `size` is the end. */
export interface Chain {
  readonly size: number;
  readonly start: Float64Array;
  readonly first: Int32Array;
  readonly to: Int32Array;
  readonly p: Float64Array;
  readonly mean: Float64Array;
  readonly variance: Float64Array;
}

/** `WALKERS` in assembly/paths.ts. The draws depend on it. */
export const WALKERS = 32;
export const TRANSITION_BYTES = 64;
export const WATCH_BYTES = 32 * (1 + WALKERS);
const COLUMN_BYTES = 16;
const PAGE_BYTES = 65536;
const END = 1;

/** Addresses in the kernel's memory. */
interface Layout {
  /** The chain's, and then one into each state that may be started in. */
  readonly transitions: number;
  readonly columns: number;
  readonly counts: number;
  readonly rewards: number;
  readonly first: number;
  readonly startTable: number;
  readonly watches: number;
}

export interface Tables extends Layout {
  readonly kernel: Wasm;
  readonly chain: Chain;
  /** The state that each transition, or each start, leads to. */
  readonly destinations: Int32Array;
}

/** One instance serves every chain in turn, so a sweep over many leaves no memories waiting to be collected. */
let space: { readonly kernel: Wasm; readonly base: number } | undefined;
let loaded: Tables | undefined;

function layOut({ size, first, to }: Chain, starts: number, base: number): Layout {
  let columns = aliasColumns(starts);
  for (let s = 0; s < size; s++) columns += aliasColumns(first[s + 1] - first[s]);
  let free = base;
  const reserve = (bytes: number): number => {
    const address = free;
    free += 64 * Math.ceil(bytes / 64);
    return address;
  };
  return {
    transitions: reserve((to.length + starts) * TRANSITION_BYTES),
    columns: reserve(columns * COLUMN_BYTES),
    counts: reserve(to.length * 8),
    rewards: reserve(size * 8),
    first: reserve((size + 1) * 4),
    startTable: reserve(8),
    watches: free,
  };
}

/** About how much memory a chain's tables take. */
export function pathsBytes({ size, to }: Chain, watched: number): number {
  return (to.length + size) * (TRANSITION_BYTES + 2 * COLUMN_BYTES + 12) + watched * WATCH_BYTES;
}

function clear({ memory }: Wasm, from: number, to: number): void {
  memory.grow(Math.max(0, Math.ceil((to - memory.buffer.byteLength) / PAGE_BYTES)));
  new Uint8Array(memory.buffer).fill(0, from, to);
}

function writeChain(chain: Chain, kernel: Wasm, base: number): Tables {
  const { size, start, first, to, p, mean, variance } = chain;
  const starts = Int32Array.from(start.keys()).filter((s) => start[s] > 0);
  const layout = layOut(chain, starts.length, base);
  clear(kernel, base, layout.watches);
  const words = new Uint32Array(kernel.memory.buffer);
  const floats = new Float32Array(kernel.memory.buffer);
  const doubles = new Float64Array(kernel.memory.buffer);

  const chancesOf = (s: number): Float64Array =>
    s < size ? p.subarray(first[s], first[s + 1]) : Float64Array.from(starts, (state) => start[state]);
  let mostOutcomes = starts.length;
  for (let s = 0; s < size; s++) mostOutcomes = Math.max(mostOutcomes, first[s + 1] - first[s]);
  const build = aliasBuilder(mostOutcomes);
  // The start distribution is the table of the end.
  const tables = new Uint32Array(2 * (size + 1));
  for (let s = 0, at = layout.columns / 4; s <= size; s++) {
    const chances = chancesOf(s);
    const { thresholds, aliases, ties } = build(chances);
    const columns = aliasColumns(chances.length);
    const outcomes = layout.transitions + first[s] * TRANSITION_BYTES;
    tables[2 * s] = 4 * at;
    tables[2 * s + 1] = columns - 1;
    for (let c = 0; c < columns; c++, at += COLUMN_BYTES / 4) {
      words[at] = thresholds[c];
      words[at + 1] = outcomes + aliases[c] * TRANSITION_BYTES;
      words[at + 2] = outcomes + c * TRANSITION_BYTES;
      floats[at + 3] = ties[c];
    }
  }
  words.set(tables.subarray(2 * size), layout.startTable / 4);
  words.set(first, layout.first / 4);

  const destinations = new Int32Array(to.length + starts.length);
  destinations.set(to);
  destinations.set(starts, to.length);
  for (let t = 0, at = layout.transitions / 8; t < destinations.length; t++, at += TRANSITION_BYTES / 8) {
    if (t < to.length) {
      doubles[at] = mean[t];
      doubles[at + 1] = 1;
      doubles[at + 2] = Math.sqrt(variance[t]);
    }
    words[2 * at + 12] = tables[2 * destinations[t]];
    words[2 * at + 13] = tables[2 * destinations[t] + 1];
  }
  return { ...layout, kernel, chain, destinations };
}

/** Replaces whatever was loaded, with every tally at 0. Earlier views of the memory are detached. */
export function loadTables(chain: Chain, watched: readonly number[]): Tables {
  if (!space) {
    const kernel = newInstance();
    space = { kernel, base: kernel.memory.buffer.byteLength };
  }
  if (loaded?.chain !== chain) {
    loaded = undefined;
    loaded = writeChain(chain, space.kernel, space.base);
  }
  const { kernel, transitions, watches, destinations } = loaded;
  clear(kernel, watches, watches + watched.length * WATCH_BYTES);
  const arrivals = new Uint32Array(chain.size + 1);
  for (const [position, state] of watched.entries()) arrivals[state] = watches + position * WATCH_BYTES;
  arrivals[chain.size] = END;
  const words = new Uint32Array(kernel.memory.buffer);
  for (let t = 0, at = transitions / 4; t < destinations.length; t++, at += TRANSITION_BYTES / 4) {
    words[at + 8] = words[at + 9] = words[at + 10] = words[at + 11] = 0;
    words[at + 14] = arrivals[destinations[t]];
  }
  return loaded;
}
