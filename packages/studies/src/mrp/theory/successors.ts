import type { Process } from "../process.ts";

/** Each state's law of the next state, laid out as in a Process. The end has a row too, and leads to itself. */
export type Successors = Pick<Process, "first" | "to" | "p">;

const known = new WeakMap<Process, Successors>();

function merge(process: Process): Successors {
  const { size } = process;
  const first = new Int32Array(size + 2);
  const to = new Int32Array(process.to.length + 1);
  const p = new Float64Array(to.length);
  const place = new Int32Array(size + 1).fill(-1);
  let count = 0;
  for (let s = 0; s < size; s++) {
    for (let t = process.first[s]; t < process.first[s + 1]; t++) {
      const x = process.to[t];
      if (place[x] < first[s]) place[x] = count++;
      to[place[x]] = x;
      p[place[x]] += process.p[t];
    }
    first[s + 1] = count;
  }
  to[count] = size;
  p[count] = 1;
  first[size + 1] = count + 1;
  return { first, to, p };
}

/** Transitions that differ only in their rewards become one. */
export function successorsOf(process: Process): Successors {
  const successors = known.get(process) ?? merge(process);
  known.set(process, successors);
  return successors;
}
