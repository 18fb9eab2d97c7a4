import fc from "fast-check";
import { expect, test } from "vitest";
import { processOf } from "../model/families.ts";
import { denseSolve, drawsOf, linked, randomProcess, tangled, worstError } from "../testing/solve.ts";
import { Iteration } from "./iteration.ts";
import { patternOf } from "./pattern.ts";
import { solverOf } from "./solver.ts";

const methodsOf = (process) => patternOf(process).blocks.map(({ method }) => method);
const ones = ({ size }) => new Float64Array(size).fill(1);

/** Calls back with the row, column and value of each term of D − W over the states with D > 0, and returns those. */
function eachTerm({ size, first, to }, weights, leak, use) {
  const live = Array.from(leak, (extra, s) => extra > 0 || weights.subarray(first[s], first[s + 1]).some(Boolean));
  for (let s = 0; s < size; s++) {
    use(s, s, leak[s]);
    for (let t = first[s]; t < first[s + 1]; t++) {
      use(s, s, weights[t]);
      if (live[to[t]]) use(s, to[t], -weights[t]);
    }
  }
  return live;
}

/** Counts with zeros and with states never left. The others leak, so that the system has a solution. */
function patchy({ size, first, to }, draw) {
  const weights = Float64Array.from(to, () => Math.floor(4 * draw()));
  const leak = new Float64Array(size).map(() => (draw() < 0.15 ? 0 : 0.01 + draw() / 10));
  for (let s = 0; s < size; s++) if (leak[s] === 0) weights.fill(0, first[s], first[s + 1]);
  return { weights, leak };
}

test("both solves match a dense solve, on probabilities and on counts with zeros", () => {
  const cases = [fc.integer({ min: 1, max: 50 }), fc.constantFrom(-1, 0, 1, 4, 20), fc.integer({ min: 1, max: 2e9 })];
  const property = fc.property(...cases, fc.boolean(), (states, back, seed, counted) => {
    const draw = drawsOf(seed);
    const process = randomProcess(states, back, draw);
    const { size, p } = process;
    const { weights, leak } = counted ? patchy(process, draw) : { weights: p, leak: new Float64Array(size) };
    const A = Array.from(leak, () => new Array(size).fill(0));
    const live = eachTerm(process, weights, leak, (s, x, value) => (A[s][x] += value));
    for (let s = 0; s < size; s++) if (!live[s]) A[s][s] = 1;
    const b = leak.map(() => draw() - 0.5);
    const masked = b.map((value, s) => (live[s] ? value : 0));
    const transposed = A.map((_, s) => A.map((row) => row[s]));

    const factored = solverOf(process).factor(weights, leak);

    expect(worstError(factored.solve(b), denseSolve(A, masked))).toBeLessThan(1e-10);
    expect(worstError(factored.solveTransposed(b), denseSolve(transposed, masked))).toBeLessThan(1e-10);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a horizon of 10^28 steps loses no digits", () => {
  // Steps up with chance 1/4 and ends above the top. Climbing from state s takes 2·(3^(s + 1) − 1) steps on average.
  const process = linked(60, (s) => [
    [s + 1, 1],
    [Math.max(0, s - 1), 3],
  ]);
  const horizon = Number(3n ** 61n - 3n - 120n);
  const factored = solverOf(process).factor(process.p);

  expect(factored.solve(ones(process))[process.startStates[0]] / horizon).toBeCloseTo(1, 13);
  expect(factored.solveTransposed(process.start).reduce((a, b) => a + b) / horizon).toBeCloseTo(1, 13);
});

test("a factorisation outlives later ones and changes to its weights, until it is given as `into`", () => {
  const process = randomProcess(40, 4, drawsOf(5));
  const solver = solverOf(process);
  const weights = process.p.slice();
  const held = solver.factor(weights);
  const before = held.solve(ones(process));

  const other = solver.factor(weights.fill(2), ones(process));

  expect(held.solve(ones(process))).toEqual(before);
  expect(solver.factor(weights, ones(process), held)).toBe(held);
  const b = ones(process);
  expect(held.solve(b, b)).toEqual(other.solve(ones(process)));
});

test("cyclic layers and a hub are eliminated with little fill", () => {
  const layers = processOf({ family: "cyclic", W: 5, T: 120, p: 0.1, instance: 1 });
  const hub = linked(2000, (s) => (s === 0 ? Array.from({ length: 2000 }, (_, x) => [x + 1, 1]) : [[0, 1]]));
  for (const process of [layers, hub]) {
    expect(methodsOf(process)).not.toContain("iteration");
    expect(patternOf(process).columns.length).toBeLessThan(4 * process.to.length);
  }
});

test("a tangled process is iterated, and keeps its digits over a horizon of 10^9", () => {
  const process = tangled(2000, 6, 1, drawsOf(2));
  const weights = process.p.map((p, t) => (process.to[t] === process.size ? 1e-9 : p));
  const factored = solverOf(process).factor(weights);

  expect(methodsOf(process)).toEqual(["iteration"]);
  expect(worstError(factored.solve(ones(process)), ones(process).fill(1e9))).toBeLessThan(1e-12);
  expect(factored.solveTransposed(process.start).reduce((a, b) => a + b) / 1e9).toBeCloseTo(1, 8);
});

test.each([
  { method: "elimination", size: 400 },
  { method: "iteration", size: 2000 },
])("$method recovers a known solution from tangled counts with zeros", ({ method, size }) => {
  const draw = drawsOf(3);
  const process = tangled(size, 6, 0.1, draw);
  const { weights, leak } = patchy(process, draw);
  const x = leak.map((extra) => (extra > 0 ? draw() - 0.5 : 0));
  const [b, c] = [leak.map((extra) => (extra > 0 ? 0 : 7)), leak.map((extra) => (extra > 0 ? 0 : 7))];
  eachTerm(process, weights, leak, (row, column, value) => {
    b[row] += value * x[column];
    c[column] += value * x[row];
  });
  const factored = solverOf(process).factor(weights, leak);

  expect(methodsOf(process)).toEqual([method]);
  expect(worstError(factored.solve(b), x)).toBeLessThan(1e-12);
  expect(worstError(factored.solveTransposed(c), x)).toBeLessThan(1e-12);
});

test("iteration finds the visits to very rare states as exactly as the others", () => {
  const process = tangled(2000, 6, 1e9, drawsOf(4));
  const { size, first, to, p, start } = process;
  const visits = solverOf(process).factor(p).solveTransposed(start);
  const arrivals = start.slice();
  for (let s = 0; s < size; s++) {
    for (let t = first[s]; t < first[s + 1]; t++) if (to[t] < size) arrivals[to[t]] += p[t] * visits[s];
  }

  expect(methodsOf(process)).toEqual(["iteration"]);
  expect(Math.min(...visits)).toBeLessThan(1e-40);
  expect(worstError(visits, arrivals, 0)).toBeLessThan(1e-13);
});

test("an iteration that cannot converge throws", () => {
  const unsolvable = {
    multiply: (_, out) => out.fill(0),
    residual: (_, out, sizes) => out.set(sizes.fill(1)),
    precondition: () => {},
  };
  expect(() => new Iteration(3).solve(unsolvable, new Float64Array(3))).toThrow(/did not converge/);
});
