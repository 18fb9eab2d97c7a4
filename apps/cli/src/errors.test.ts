import { HstarError } from "@hstar/study";
import { expect, onTestFinished, test, vi } from "vitest";
import { reportError } from "./errors.ts";
import { Interrupted } from "./interrupt.ts";

const problem = (status) => new HstarError({ code: "x", message: "Wrong.", remedy: "Mend it.", status });

test.each([
  ["bad input", problem(404), 2, "error: Wrong.\nMend it.\n"],
  ["a refused token", problem(401), 1, "error: Wrong.\nMend it.\n"],
  ["a server's fault", problem(503), 1, "error: Wrong.\nMend it.\n"],
  ["a bug", new TypeError("two\n  lines\u001b"), 1, "error: two lines\\u001b\n"],
  ["a closed pipe", Object.assign(new Error("write EPIPE"), { code: "EPIPE" }), 0, ""],
  ["Ctrl-C", new Interrupted(), 130, ""],
])("%s has its exit code, and no stack trace", (_, error, code, text) => {
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  expect(reportError(error)).toBe(code);
  expect(write.mock.calls.map(([chunk]) => chunk).join("")).toBe(text);
});
