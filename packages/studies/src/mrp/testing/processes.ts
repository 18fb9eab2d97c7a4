import { expect } from "vitest";

export const LIMITS = { dimensions: 16, states: 100_000, transitions: 1_000_000 };

/** A process's transitions by name, in an order that does not depend on its numbering. */
export function transitionsOf({ names, first, to, p, mean, variance }) {
  const rows = names.flatMap((from, s) =>
    Array.from({ length: first[s + 1] - first[s] }, (_, k) => first[s] + k).map((e) => ({
      from,
      to: names[to[e]] ?? null,
      p: p[e],
      reward: { mean: mean[e], variance: variance[e] },
    })),
  );
  return rows.sort((a, b) => `${a.from} ${a.to}`.localeCompare(`${b.from} ${b.to}`));
}

export function startOf({ names, start, startStates }) {
  return Object.fromEntries(startStates.map((s) => [names[s], start[s]]));
}

/** The problem of the HstarError that `act` must throw. */
export function refusalOf(act) {
  try {
    act();
  } catch (error) {
    expect(error.name, error.stack).toBe("HstarError");
    return error.problem;
  }
  return expect.fail("Nothing was refused.");
}
