import { expect, test } from "vitest";
import { DEFAULT_LIMITS, limitsFromEnv } from "./limits.ts";

test("a variable changes its limit and no other", () => {
  const env = { HSTAR_MAX_ROWS_PER_CELL: "2e5", HSTAR_MAX_CORE_HOURS: "0.5", HSTAR_MAX_CELLS: "" };
  expect(limitsFromEnv(env)).toEqual({ ...DEFAULT_LIMITS, rowsPerCell: 200_000, coreHours: 0.5 });
});

test.each(["many", "0", "-1", "1.5", "1,000", "8MB"])("%s is refused as a count, by the variable's name", (text) => {
  expect(() => limitsFromEnv({ HSTAR_MAX_CELLS: text })).toThrow(/^HSTAR_MAX_CELLS must be/);
});
