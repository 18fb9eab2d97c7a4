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

test("a total that can still grow is not shown as the end", () => {
  const growing = (computed) => ({ state: "running", progress: { total: 200, computed, reused: 0, most: 1600 } });
  const pace = new Pace();
  pace.describe(growing(0), 0);
  expect(pace.describe(growing(100), 1)).toBe("50%  100 of 200 so far, at most 1,600  100/s  1.0 s or more left");
  expect(pace.describe(growing(200), 2)).toBe("100%  200 of 200 so far, at most 1,600  deciding");
});
