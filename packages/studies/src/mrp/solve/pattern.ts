import type { Process } from "../process.ts";
import { type Allowance, completeOrdering, incompleteOrdering, type Ordering, type Range } from "./ordering.ts";

/** A run of states that are each a component, or one larger component, whose factors are complete or not. */
export interface Block extends Range {
  readonly method: "substitution" | "elimination" | "iteration";
}

/** Where the factors of a process have entries, whatever the weights. */
export interface Pattern {
  readonly blocks: readonly Block[];
  /** Over a block's range, its states in the order of elimination. */
  readonly order: Int32Array;
  /** Row s is `columns[rows[s]]` to `columns[rows[s + 1] - 1]`, in that order, with s itself at `diagonal[s]`. */
  readonly rows: Int32Array;
  readonly diagonal: Int32Array;
  readonly columns: Int32Array;
  /** The multiplications in one factorisation. */
  readonly work: number;
}

/** For a whole process, shared among its components by their transitions. */
const MOST: Allowance = { work: 3e9, entries: 8e6 };
/** Past this much work a component is far quicker to iterate. */
const WORTHWHILE = { work: 3e7, perTransition: 5000 };

function rangesOf({ components }: Process): (Range & { single: boolean })[] {
  const ranges: { low: number; high: number; single: boolean }[] = [];
  for (let c = 0; c + 1 < components.length; c++) {
    const [low, high] = [components[c], components[c + 1]];
    const single = high - low === 1;
    const last = ranges.at(-1);
    if (single && last?.single) last.high = high;
    else ranges.push({ low, high, single });
  }
  return ranges;
}

function allowanceOf(transitions: number, all: number): Allowance {
  const share = transitions / all;
  return {
    work: Math.min(MOST.work * share, WORTHWHILE.work + WORTHWHILE.perTransition * transitions),
    entries: MOST.entries * share,
  };
}

export function patternOf(process: Process): Pattern {
  const { size, first } = process;
  const order = new Int32Array(size);
  const rows = new Int32Array(size + 1);
  const diagonal = new Int32Array(size);
  let columns = new Int32Array(0);
  let work = 0;

  function append({ low, high }: Range, ordering: Ordering): void {
    const { graph } = ordering;
    for (let s = low; s < high; s++) rows[s + 1] = rows[s] + graph.targets(s - low).length;
    if (rows[high] > columns.length) {
      const old = columns;
      columns = new Int32Array(rows[high] + old.length);
      columns.set(old);
    }
    const next = rows.slice(low, high);
    ordering.order.forEach((x, position) => {
      order[low + position] = low + x;
      diagonal[low + x] = next[x];
      for (const s of graph.sources(x)) columns[next[s]++] = low + x;
    });
    work += ordering.work;
  }

  const ranges = rangesOf(process);
  const transitionsOf = ({ low, high }: Range): number => first[high] - first[low];
  const all = ranges.reduce((sum, range) => sum + (range.single ? 0 : transitionsOf(range)), 0);
  const blocks = ranges.map((range): Block => {
    const { low, high } = range;
    if (range.single) {
      rows.fill(rows[low], low, high + 1);
      return { low, high, method: "substitution" };
    }
    const complete = completeOrdering(process, range, allowanceOf(transitionsOf(range), all));
    append(range, complete ?? incompleteOrdering(process, range));
    return { low, high, method: complete ? "elimination" : "iteration" };
  });
  return { blocks, order, rows, diagonal, columns: columns.slice(0, rows[size]), work };
}
