import { Random, streamKey } from "@hstar/numerics";
import { expect, test } from "vitest";
import { leastTransportCost } from "./transport.ts";

/** With whole masses some best flow pairs units, so trying every pairing gives the answer. */
function bestPairing(rows, columns, cost) {
  if (rows.length === 0) return 0;
  const totals = [...new Set(columns)].map(
    (j) => cost[rows[0]][j] + bestPairing(rows.slice(1), columns.toSpliced(columns.indexOf(j), 1), cost),
  );
  return Math.min(...totals);
}

test("the least cost is that of the best pairing of units", () => {
  const random = new Random(streamKey(1, "transport", 0));
  const units = () => Array.from({ length: 7 }, () => random.integer(5));
  const masses = (list) => [0, 1, 2, 3, 4].map((i) => list.filter((unit) => unit === i).length / 7);
  for (let trial = 0; trial < 100; trial++) {
    const [rows, columns] = [units(), units()];
    const cost = Array.from({ length: 5 }, () => new Int32Array(5).map(() => random.integer(9)));
    expect(7 * leastTransportCost(masses(rows), masses(columns), cost)).toBeCloseTo(
      bestPairing(rows, columns, cost),
      9,
    );
  }
});
