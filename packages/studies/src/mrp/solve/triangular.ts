import type { Process } from "../process.ts";
import type { Range } from "./ordering.ts";
import type { Block, Pattern } from "./pattern.ts";

/**
 * The factors (P − L)·(I − U) of each component of several states. A pivot is the sum of the weights that still leave
 * its state, so nothing is subtracted and a long horizon loses no digits. Weight that has no place in an incomplete
 * pattern counts as leaving the component.
 * Grassmann, Taksar and Heyman (1985), Oper. Res. 33, 1107.
 */
export class TriangularFactors {
  private readonly process: Process;
  private readonly pattern: Pattern;
  private readonly entries: Float64Array;
  /** The chance of leaving the component before reaching a state that is eliminated later. */
  private readonly escapes: Float64Array;
  private readonly row: Float64Array;
  /** The last row with an entry in each column. */
  private readonly owners: Int32Array;

  constructor(process: Process, pattern: Pattern) {
    const size = pattern.columns.length === 0 ? 0 : process.size;
    this.process = process;
    this.pattern = pattern;
    this.entries = new Float64Array(pattern.columns.length);
    this.escapes = new Float64Array(size);
    this.row = new Float64Array(size);
    this.owners = new Int32Array(size);
  }

  /** `exits` is each state's weight out of the component. It is infinite where the solution is to be 0. */
  factor({ low, high, method }: Block, weights: Float64Array, exits: Float64Array): void {
    const { first, to } = this.process;
    const { order, rows, diagonal, columns } = this.pattern;
    const { entries, escapes, row, owners } = this;
    const complete = method === "elimination";
    owners.fill(-1, low, high);
    for (let position = low; position < high; position++) {
      const s = order[position];
      const middle = diagonal[s];
      const end = rows[s + 1];
      for (let e = rows[s]; e < end; e++) {
        owners[columns[e]] = s;
        row[columns[e]] = 0;
      }
      for (let t = first[s]; t < first[s + 1]; t++) if (to[t] < high) row[to[t]] += weights[t];
      let exit = exits[s];
      for (let e = rows[s]; e < middle; e++) {
        const k = columns[e];
        const weight = row[k];
        entries[e] = weight;
        if (weight === 0) continue;
        exit += weight * escapes[k];
        const last = rows[k + 1];
        if (complete) for (let f = diagonal[k] + 1; f < last; f++) row[columns[f]] += weight * entries[f];
        else {
          for (let f = diagonal[k] + 1; f < last; f++) {
            if (owners[columns[f]] === s) row[columns[f]] += weight * entries[f];
            else exit += weight * entries[f];
          }
        }
      }
      let pivot = exit;
      for (let e = middle + 1; e < end; e++) pivot += row[columns[e]];
      for (let e = middle + 1; e < end; e++) entries[e] = row[columns[e]] / pivot;
      entries[middle] = pivot;
      escapes[s] = exit === Infinity ? 1 : exit / pivot;
    }
  }

  /** Turns the right-hand side in x into the solution. The component's states are `shift` places earlier in x. */
  solve({ low, high }: Range, x: Float64Array, shift: number): void {
    const { order, rows, diagonal, columns } = this.pattern;
    const { entries } = this;
    for (let position = low; position < high; position++) {
      const s = order[position];
      const middle = diagonal[s];
      let sum = x[s - shift];
      for (let e = rows[s]; e < middle; e++) sum += entries[e] * x[columns[e] - shift];
      x[s - shift] = sum / entries[middle];
    }
    for (let position = high - 1; position >= low; position--) {
      const s = order[position];
      let sum = x[s - shift];
      for (let e = diagonal[s] + 1, end = rows[s + 1]; e < end; e++) sum += entries[e] * x[columns[e] - shift];
      x[s - shift] = sum;
    }
  }

  solveTransposed({ low, high }: Range, x: Float64Array, shift: number): void {
    const { order, rows, diagonal, columns } = this.pattern;
    const { entries } = this;
    for (let position = low; position < high; position++) {
      const s = order[position];
      const value = x[s - shift];
      for (let e = diagonal[s] + 1, end = rows[s + 1]; e < end; e++) x[columns[e] - shift] += entries[e] * value;
    }
    for (let position = high - 1; position >= low; position--) {
      const s = order[position];
      const middle = diagonal[s];
      const value = x[s - shift] / entries[middle];
      x[s - shift] = value;
      for (let e = rows[s]; e < middle; e++) x[columns[e] - shift] += entries[e] * value;
    }
  }
}
