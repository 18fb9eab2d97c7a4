import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../limits.ts";
import { readSweepFile } from "./read.ts";
import { writeSweepFile } from "./write.ts";

const NAMES = ["__proto__", "constructor", "<<", "1.0", "null", "~", "a, b: {c}", "#x", " x ", "\"'\\", "a\r\nb"];

test.each([...NAMES, "\u0000\u007f\u0085\u2028\ufeff", "---", "é😀", "long ".repeat(300), "a\n".repeat(40)])(
  "name %# is read back as it was written, as a key and as a value",
  (name) => {
    const sweep = { targets: { [name]: { [name]: 1e-7 } }, list: [{ from: name, to: null, reward: { mean: 1e21 } }] };
    for (const wanted of ["yaml", "json"]) {
      const { data } = readSweepFile(writeSweepFile(sweep, wanted, DEFAULT_LIMITS), DEFAULT_LIMITS);
      expect(JSON.stringify(data)).toBe(JSON.stringify(sweep));
    }
  },
);

test("what is too large for YAML is written as JSON, and what is too large for that is refused", () => {
  const write = (limits) => writeSweepFile({ a: [1, 2, 3] }, "yaml", { ...DEFAULT_LIMITS, ...limits });
  expect(write({})).toMatch(/^a:/);
  expect(write({ yamlBytes: 15 })).toBe('{"a":[1,2,3]}\n');
  expect(() => write({ jsonBytes: 10 })).toThrow("HSTAR_MAX_JSON_BYTES");
});
