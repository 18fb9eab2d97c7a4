// Writes a chain into the memory of assembly/paths.ts, which describes the records.
import { aliasBuilder, aliasColumns } from "./alias.ts";
import { newInstance, PAGE_BYTES, type Wasm } from "./wasm.ts";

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

export type Noise = "uniform" | "normal";

/** `WALKERS` in assembly/paths.ts. The draws depend on it. */
export const WALKERS = 64;
export const WATCH_BYTES = 64 + 32 * WALKERS;
/** So a word's bits from the seventh up pick the column. */
export const COLUMN_BYTES = 64;
/** Gives the kernel's noise a variance of 1: uniform noise is an odd number between ±2³¹. */
export const NOISE_SCALE = { uniform: Math.sqrt(3) / 2147483648, normal: 1 } as const;

/** A chain in the kernel's memory, with the addresses of its parts. */
export interface Tables {
  readonly kernel: Wasm;
  readonly chain: Chain;
  /** A table for each state, and then the start distribution's. */
  readonly tables: number;
  readonly first: number;
  readonly counts: number;
  readonly rewards: number;
  readonly watches: number;
  /** The address of the column of each transition, and then of each start. */
  readonly columns: Uint32Array;
}

/** One instance serves every chain in turn, so a sweep over many leaves no memories waiting to be collected. */
let space: { readonly kernel: Wasm; readonly base: number } | undefined;
let loaded: Tables | undefined;

/** At most the memory that a chain's tables take. */
export function pathsBytes({ size, to }: Chain, watched: number): number {
  return (to.length + size) * (2 * COLUMN_BYTES + 12) + watched * WATCH_BYTES;
}

function clear({ memory }: Wasm, from: number, to: number): void {
  const pages = Math.ceil((to - memory.buffer.byteLength) / PAGE_BYTES);
  if (pages > 0) memory.grow(pages);
  new Uint8Array(memory.buffer).fill(0, from, to);
}

/** The word that picks column c of so many, and whose other bits spell `level`. */
function wordOf(level: number, c: number, columns: number): number {
  const low = level % COLUMN_BYTES;
  return (level - low) * columns + c * COLUMN_BYTES + low;
}

/** Writes all that does not depend on the noise or the watched states. */
function writeChain(chain: Chain, kernel: Wasm, base: number): Tables {
  const { size, start, first, to, p, mean } = chain;
  const starts = Int32Array.from(start.keys()).filter((s) => start[s] > 0);
  let mostOutcomes = starts.length;
  let allColumns = aliasColumns(starts.length);
  for (let s = 0; s < size; s++) {
    mostOutcomes = Math.max(mostOutcomes, first[s + 1] - first[s]);
    allColumns += aliasColumns(first[s + 1] - first[s]);
  }
  let free = base + allColumns * COLUMN_BYTES;
  const reserve = (bytes: number): number => {
    const address = free;
    free += 64 * Math.ceil(bytes / 64);
    return address;
  };
  const layout = {
    tables: reserve((size + 1) * 8),
    first: reserve((size + 1) * 4),
    counts: reserve(to.length * 8),
    rewards: reserve(size * 8),
    watches: free,
  };
  clear(kernel, base, free);

  const words = new Uint32Array(kernel.memory.buffer);
  const floats = new Float32Array(kernel.memory.buffer);
  const doubles = new Float64Array(kernel.memory.buffer);
  words.set(first, layout.first / 4);
  const columns = new Uint32Array(to.length + starts.length);
  const build = aliasBuilder(mostOutcomes);
  for (let s = 0, table = base; s <= size; s++) {
    const chances = s < size ? p.subarray(first[s], first[s + 1]) : Float64Array.from(starts, (state) => start[state]);
    const { thresholds, aliases, ties } = build(chances);
    const width = aliasColumns(chances.length);
    words[layout.tables / 4 + 2 * s] = table;
    words[layout.tables / 4 + 2 * s + 1] = (width - 1) * COLUMN_BYTES;
    for (let c = 0; c < width; c++) {
      const at = (table + c * COLUMN_BYTES) / 4;
      words[at + 12] = wordOf(thresholds[c], c, width);
      words[at + 13] = table + aliases[c] * COLUMN_BYTES;
      floats[at + 14] = ties[c];
      if (c >= chances.length) continue;
      columns[first[s] + c] = 4 * at;
      words[at + 10] = s < size ? to[first[s] + c] : starts[c];
      if (s < size) doubles[at / 2] = mean[first[s] + c];
    }
    table += width * COLUMN_BYTES;
  }
  return { ...layout, kernel, chain, columns };
}

/** Replaces whatever was loaded, with every tally at 0. Earlier views of the memory may be detached. */
export function loadTables(chain: Chain, noise: Noise, watched: readonly number[]): Tables {
  if (!space) {
    const kernel = newInstance();
    space = { kernel, base: kernel.memory.buffer.byteLength };
  }
  if (loaded?.chain !== chain) {
    loaded = undefined;
    loaded = writeChain(chain, space.kernel, space.base);
  }
  const { kernel, tables, watches, columns } = loaded;
  clear(kernel, watches, watches + watched.length * WATCH_BYTES);
  const words = new Int32Array(kernel.memory.buffer);
  const doubles = new Float64Array(kernel.memory.buffer);

  const arrivals = words.slice(tables / 4, tables / 4 + 2 * (chain.size + 1));
  arrivals.set([0, -1], 2 * chain.size);
  for (const [position, state] of watched.entries()) {
    const watch = watches + position * WATCH_BYTES;
    words.set(arrivals.subarray(2 * state, 2 * state + 2), watch / 4 + 8);
    arrivals.set([watch, -1], 2 * state);
  }
  const scale = NOISE_SCALE[noise];
  for (let t = 0; t < columns.length; t++) {
    const at = columns[t] >>> 3;
    if (t < chain.to.length) doubles[at + 1] = Math.sqrt(chain.variance[t]) * scale;
    doubles[at + 2] = 0;
    doubles[at + 3] = 0;
    const state = words[2 * at + 10];
    words[2 * at + 8] = arrivals[2 * state];
    words[2 * at + 9] = arrivals[2 * state + 1];
  }
  return loaded;
}
