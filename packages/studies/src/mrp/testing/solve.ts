import { compile, type Transition } from "../model/compile.ts";
import type { Process } from "../process.ts";

/** Uniform draws from a Lehmer generator. */
export function drawsOf(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** `links(s)` lists [target, weight]; a target outside 0 to size − 1 is the end. Trajectories start in state "0". */
export function linked(size: number, links: (s: number) => [number, number][]): Process {
  const transitions: Transition[] = [];
  for (let s = 0; s < size; s++) {
    const out = links(s);
    const total = out.reduce((sum, [, weight]) => sum + weight, 0);
    for (const [x, weight] of out) {
      const to = x >= 0 && x < size ? String(x) : null;
      transitions.push({ from: String(s), to, p: weight / total, reward: { mean: 0, variance: 1 } });
    }
  }
  return compile({ start: { 0: 1 }, transitions });
}

/** Each state leads to the next and to a few others, up to `back` states earlier: −1 gives no cycles, 0 only self-loops. */
export function randomProcess(size: number, back: number, draw: () => number): Process {
  return linked(size, (s) => {
    const links: [number, number][] = [[s + 1, 0.5 + draw()]];
    while (draw() < 0.6) links.push([s - back + Math.floor(draw() * (back + 8)), draw()]);
    return links;
  });
}

/** A ring with `degree` more links from each state to anywhere, which fills in under any order. */
export function tangled(size: number, degree: number, ending: number, draw: () => number): Process {
  return linked(size, (s) => [
    [(s + 1) % size, 1],
    [size, ending],
    ...Array.from({ length: degree }, (): [number, number] => [Math.floor(draw() * size), draw()]),
  ]);
}

/** Gauss–Jordan elimination with partial pivoting. */
export function denseSolve(matrix: number[][], b: ArrayLike<number>): number[] {
  const rows = matrix.map((row, i) => [...row, b[i]]);
  for (let k = 0; k < rows.length; k++) {
    for (let i = k + 1; i < rows.length; i++) {
      if (Math.abs(rows[i][k]) > Math.abs(rows[k][k])) [rows[i], rows[k]] = [rows[k], rows[i]];
    }
    for (const row of rows) {
      const factor = row === rows[k] ? 0 : row[k] / rows[k][k];
      if (factor !== 0) for (let j = k; j < row.length; j++) row[j] -= factor * rows[k][j];
    }
  }
  return rows.map((row, k) => row[rows.length] / row[k]);
}

/** The largest error of an entry, relative to its expected size or to `floor` if that is more. */
export function worstError(actual: ArrayLike<number>, expected: ArrayLike<number>, floor = 1): number {
  return Array.from(expected).reduce(
    (worst, value, i) => Math.max(worst, Math.abs(actual[i] - value) / Math.max(floor, Math.abs(value))),
    0,
  );
}
