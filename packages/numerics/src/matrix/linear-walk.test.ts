import { expect, test } from "vitest";
import { Random } from "../random.ts";
import { streamKey } from "../stream-key.ts";
import { LinearWalk } from "./linear-walk.ts";
import { dot, tabulate, toRows } from "./matrix.ts";

const key = streamKey(1, "walk", {});

test.each([
  { d: 1, m: 0, length: 1 },
  { d: 3, m: 2, length: 7 },
  { d: 4, m: 0, length: Infinity },
  { d: 9, m: 1, length: 20 },
  { d: 70, m: 0, length: 5 },
])("$d states and $m inputs follow the plain recurrence bit for bit, however split", ({ d, m, length }) => {
  const entries = new Random(key, 1);
  const [step, factor] = [d + m, d].map((columns) => tabulate(d, columns, () => entries.normal() / (2 * d)));
  const rows = toRows(step).map((row, i) => [...row, ...toRows(factor)[i]]);
  const walk = new LinearWalk(step, factor, length, 16);
  const [random, twin] = [new Random(key), new Random(key)];
  for (const counts of [[16, 1, 3, 16], [5]]) {
    walk.restart();
    let [x, taken] = [[], 0];
    for (const count of counts) {
      walk.advance(random, count);
      for (let row = 0; row < count; row++) {
        if (taken++ % length === 0) x = new Array(d).fill(0);
        expect([...walk.from.subarray(row * d, (row + 1) * d)]).toEqual(x);
        const all = [...x, ...Array.from({ length: m + d }, () => twin.normal())];
        x = rows.map((factors) => dot(factors, all));
        expect([...walk.to.subarray(row * d, (row + 1) * d)]).toEqual(x);
      }
    }
  }
});
