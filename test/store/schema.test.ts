import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";

test("the migrations build exactly the schema in schema.prisma", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ["packages/store/scripts/schema-diff.mjs"]);
  expect(stdout).toContain("empty migration");
});
