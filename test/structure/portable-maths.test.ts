import { parseSync, Visitor } from "vite";
import { expect, test } from "vitest";
import { readSource, workspaces } from "./workspaces.ts";

/** The members of Math that are exact or correctly rounded. The rest, and `**`, vary with the CPU and Node version. */
const PORTABLE = /^([A-Z0-9_]+|abs|ceil|clz32|floor|fround|imul|max|min|round|sign|sqrt|trunc)$/;

function unportableMaths(source) {
  const found = [];
  const report = (node) => found.push(source.slice(node.start, node.end));
  const withMember = new Set();
  new Visitor({
    BinaryExpression: (node) => node.operator === "**" && report(node),
    AssignmentExpression: (node) => node.operator === "**=" && report(node),
    MemberExpression(node) {
      if (node.object.name !== "Math") return;
      withMember.add(node.object);
      if (node.computed || !PORTABLE.test(node.property.name)) report(node);
    },
    // Math on its own, as in `const { exp } = Math`, would hide which members are used.
    Identifier: (node) => node.name === "Math" && !withMember.has(node) && report(node),
  }).visit(parseSync("source.ts", source).program);
  return found;
}

test.each(["numerics", "study", "studies", "sweep"])("%s computes the same bits on every machine", (name) => {
  const { sources } = workspaces.find((workspace) => workspace.name === name);
  expect(sources.flatMap((file) => unportableMaths(readSource(file)).map((use) => `${file}: ${use}`))).toEqual([]);
});

test("the check finds powers and Math's approximations in code, and nothing in comments or strings", () => {
  const source =
    '/** Math.log */ let x: number = 2 ** Math.exp(Math.sqrt(Math.PI)); x **= 2; const { sin } = Math; "**";';
  expect(unportableMaths(source)).toEqual(["2 ** Math.exp(Math.sqrt(Math.PI))", "Math.exp", "x **= 2", "Math"]);
});
