import { expect, test } from "vitest";
import { aliasBuilder, aliasColumns } from "./alias.ts";
import { Random } from "./random.ts";
import { streamKey } from "./stream-key.ts";

const random = new Random(streamKey(1, "alias", {}));
const build = aliasBuilder(5000);

test.each([
  ["one outcome", [1]],
  ["thirds", [1 / 3, 1 / 3, 1 / 3]],
  ["quarters", [0.25, 0.25, 0.25, 0.25]],
  ["rare outcomes", [1e-9, 0.5, 1e-15, 0.5 - 1e-9, 1e-20]],
  ["5,000 outcomes of every size", Array.from({ length: 5000 }, (_, i) => random.uniform() * 10 ** -(i % 14))],
])("a table of %s gives each its chance", (_, chances) => {
  const { thresholds, aliases, ties } = build(chances);
  const columns = aliasColumns(chances.length);
  const implied = new Array(columns).fill(0);
  for (let c = 0; c < columns; c++) {
    const own = (thresholds[c] + ties[c]) / 2 ** 32;
    implied[c] += own;
    implied[aliases[c]] += 1 / columns - own;
  }
  const sum = chances.reduce((a, b) => a + b);
  for (const [c, chance] of implied.entries()) {
    const wanted = (chances[c] ?? 0) / sum;
    expect(Math.abs(chance - wanted)).toBeLessThanOrEqual(Math.min(1e-14, 1e-7 * wanted));
  }
});
