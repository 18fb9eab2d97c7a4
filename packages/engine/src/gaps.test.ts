import fc from "fast-check";
import { expect, test } from "vitest";
import { findGaps } from "./gaps.ts";

test("the gaps are exactly the replications that each row lacks, each once", () => {
  const range = fc.tuple(fc.nat(30), fc.integer({ min: 1, max: 15 }));
  const property = fc.property(range, fc.array(fc.array(range), { maxLength: 4 }), ([first, count], stored) => {
    const expected = [];
    for (let i = first; i < first + count; i++) {
      const rows = [...stored.keys()].filter((row) => !stored[row].some(([from, n]) => from <= i && i < from + n));
      if (rows.length > 0) expected.push([i, rows]);
    }
    const found = findGaps([first, count], stored).flatMap((gap) =>
      Array.from({ length: gap.count }, (_, i) => [gap.first + i, gap.rows]),
    );
    expect(found).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
