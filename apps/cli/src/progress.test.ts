import { expect, test } from "vitest";
import { Pace } from "./progress.ts";

const at = (computed, reused = 0) => ({ state: "running", progress: { total: 100_000, computed, reused } });

test("reused replications count as done, but not towards the rate", () => {
  const pace = new Pace();
  expect(pace.describe(at(0), 0)).toBe("0%  0 of 100,000");
  expect(pace.describe(at(1000, 50_000), 2)).toBe("51%  51,000 of 100,000  500/s  1 min 38 s left");
});

test("the rate forgets what happened long ago", () => {
  const pace = new Pace();
  pace.describe(at(0), 0);
  pace.describe(at(90_000), 10);
  expect(pace.describe(at(91_000), 110)).toContain("10/s  15 min 0 s left");
});
