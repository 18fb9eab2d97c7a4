import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { AWKWARD_NAMES, render, row, tableOf, tableOfNames } from "./testing/tables.ts";

test("the h* table has its settings above it, and its numbers rounded to their errors", async () => {
  const rows = [row({ ties: [] }), row({ B: 16384, h: 0.0625, ties: [0.125], mse: 4.81e-5, mseSe: 1.5e-6 })];
  expect(await render("markdown", tableOf(rows), { table: "optimum" })).toMatchInlineSnapshot(`
    "study = lq, seed = 1, a = -8, gamma = 0.9, estimator = lstd, target = value, replications = 2000

    |     B |    h\\* | ties  |              MSE | theory MSE |
    | ----: | -----: | ----- | ---------------: | ---------: |
    |  4096 |   0.25 | none  |   1.90e-4 ± 6e-6 |    1.89e-4 |
    | 16384 | 0.0625 | 0.125 | 4.81e-5 ± 1.5e-6 |    1.89e-4 |
    "
  `);
});

test("a renderer finds only text in awkward names, each in its own cell", async () => {
  const names = [...AWKWARD_NAMES, "*a* `b` ~~c~~", "![a](b)", "a\\|b\\", "&lt;", "https://example.com"];
  const text = await render("markdown", tableOfNames(names), { chosen: true });
  const tokens = new MarkdownIt({ html: true, linkify: true }).parse(text, {});
  const cells = tokens.filter(({ type }) => type === "inline").map(({ children }) => children);
  const shown = names.map((name) => name.replace("\n", "\\u000a"));
  expect(cells.flat().filter(({ type }) => type !== "text")).toEqual([]);
  expect(cells.map((parts) => parts.map(({ content }) => content).join(""))).toEqual([
    ...shown,
    ...shown,
    ...names.map(() => ""),
  ]);
});
