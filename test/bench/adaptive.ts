// How often `until: resolved` picks the true h*, and what it saves. Takes the number of seeds, 200 by default.
import { outcomeOf, resolveCentral } from "../support/resolving.ts";
import { check } from "./check.ts";

const seeds = Number(process.argv[2] ?? 200);
const outcomes = Array.from({ length: seeds }, (_, i) => outcomeOf(resolveCentral(i + 1)));
const percent = (test: (outcome: (typeof outcomes)[number]) => boolean): number =>
  (100 * outcomes.filter(test).length) / seeds;

function median(name: "count" | "spent" | "saving"): number {
  const sorted = outcomes.map((outcome) => outcome[name]).sort((a, b) => a - b);
  return (sorted[Math.floor((seeds - 1) / 2)] + sorted[Math.floor(seeds / 2)]) / 2;
}

console.log(`LSTD at a = -8, gamma = 0.9, T = 8, B = 4096, N = 4 ... 4096; min 100, max 12,800; seeds 1 to ${seeds}`);
check(
  "picks another h than 0.25",
  percent(({ h }) => h !== 0.25),
  3,
  "%",
);
check(
  "ends unresolved at max",
  percent(({ stopped }) => stopped === "max"),
  null,
  "%",
);
check("median count of the winner", median("count"), null, "");
check("median replications in all", median("spent"), null, "");
check("median saving", median("saving"), null, "x");
check("median cost, against the winner's count", 100 / median("saving"), 33.3, "%");
