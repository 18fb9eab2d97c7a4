import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { queriesFirst } from "./queries-first.ts";

/** Serves its callers one at a time, in order of arrival, as a pool of one connection does. */
function oneConnection() {
  let last = Promise.resolve();
  const use = (action) => {
    const result = last.then(() => nextTurn()).then(action);
    last = result.catch(() => {});
    return result;
  };
  return queriesFirst({ embedded: true, query: use, transaction: use, close: async () => {} });
}

test("a request's queries wait for the transaction under way, and for no other", async () => {
  const db = oneConnection();
  const order = [];
  const note = (name) => async () => order.push(name);
  const commits = ["a", "b", "c"].map((name) => db.transaction(note(name)));
  await nextTurn();
  await db.query(note("resolve"));
  await db.query(note("summary"));
  await Promise.all(commits);
  expect(order).toEqual(["a", "resolve", "summary", "b", "c"]);
});

test("endless queries do not starve a transaction", async () => {
  const db = oneConnection();
  let committed = false;
  let asked = 0;
  const asking = (async () => {
    while (!committed && asked < 100) await db.query(async () => asked++);
  })();
  await db.transaction(async () => {
    committed = true;
  });
  await asking;
  expect(asked).toBeLessThan(20);
});

test("a failure reaches its own caller alone", async () => {
  const db = oneConnection();
  const fail = () => Promise.reject(new Error("no"));
  const results = await Promise.allSettled([db.query(fail), db.transaction(fail), db.transaction(async () => 1)]);
  expect(results.map(({ status }) => status)).toEqual(["rejected", "rejected", "fulfilled"]);
});
