// Times the lq study against NumPy, each on one thread and by CPU time. Run from the repository's root.
// The two take turns, so that a busy spell slows both, and the least time of each counts.
import { execFileSync, spawnSync } from "node:child_process";
import { lq } from "@hstar/studies";

const PYTHON = process.env.PYTHON ?? "python3";
const BASELINE = "test/bench/baselines/numpy_baseline.py";
const B = 16384;
const TURNS = 3;
/** A round has as many transitions as one of the baseline, and a turn lasts about as long as one of its turns. */
const ROUNDS = 50;
const REPLICATIONS = 184;
const GOAL = { N: 256, ratio: 6 };

function timeHstar(N: number): number {
  const variants = ["lstd", "monte-carlo"].map((estimator) => ({ estimator, options: {} }));
  const { cells, targets, derived } = lq.resolve({
    parameters: { a: -8, sigma: 1, gamma: 0.9, T: 8, B, N },
    variants,
    targets: null,
    simulated: true,
    limits: { dimensions: 1, states: 0, transitions: 0 },
  });
  let leastMicroseconds = Number.POSITIVE_INFINITY;
  for (let round = 0; round < ROUNDS; round++) {
    const start = process.cpuUsage();
    lq.run({ cell: cells[0].cell, variants, targets, seed: 1, first: round * REPLICATIONS, count: REPLICATIONS });
    const { user, system } = process.cpuUsage(start);
    leastMicroseconds = Math.min(leastMicroseconds, user + system);
  }
  return (leastMicroseconds * 1000) / (REPLICATIONS * Number(derived.M) * (N - 1));
}

function timeNumpy(N: number): number {
  return JSON.parse(execFileSync(PYTHON, [BASELINE, "lq", String(N)], { encoding: "utf8" })).ns_per_transition;
}

function printRow(...cells: readonly string[]): void {
  console.log(cells.map((cell) => cell.padStart(9)).join(""));
}

const hasNumpy = spawnSync(PYTHON, ["-c", "import numpy, scipy.signal"]).status === 0;
if (!hasNumpy) {
  console.warn(`Skipping the NumPy baseline: ${PYTHON} cannot import NumPy and SciPy. Install them, or set PYTHON.`);
}

console.log(`lq with LSTD and Monte Carlo, B = ${B}: CPU nanoseconds per transition`);
printRow("N", "hstar", "NumPy", "ratio");
for (const N of [4, GOAL.N, B]) {
  let hstar = Number.POSITIVE_INFINITY;
  let numpy = Number.POSITIVE_INFINITY;
  for (let turn = 0; turn < TURNS; turn++) {
    hstar = Math.min(hstar, timeHstar(N));
    if (hasNumpy) numpy = Math.min(numpy, timeNumpy(N));
  }
  const ratio = numpy / hstar;
  printRow(String(N), hstar.toFixed(2), ...(hasNumpy ? [numpy.toFixed(2), `${ratio.toFixed(1)}x`] : ["-", "-"]));
  if (N === GOAL.N && ratio < GOAL.ratio) {
    console.error(`At N = ${N} the goal is ${GOAL.ratio} times NumPy's speed, and this run falls short.`);
    process.exitCode = 1;
  }
}
