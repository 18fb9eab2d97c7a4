import { execFileSync, spawnSync } from "node:child_process";
import type { Scalars, Study, Values } from "@hstar/study";

const PYTHON = process.env.PYTHON ?? "python3";
const BASELINE = "test/bench/baselines/numpy_baseline.py";
const TURNS = 3;
/** A round has as many transitions as one of the baseline, and a turn lasts about as long as one of its turns. */
const ROUNDS = 50;
const TRANSITIONS_PER_ROUND = 3_000_000;

export interface Race {
  readonly name: string;
  readonly study: Study;
  readonly parameters: Values;
  readonly estimators: readonly string[];
  /** Of one replication, from the cell's derived columns. */
  readonly transitions: (derived: Scalars) => number;
  /** The arguments that give NumPy the same work. */
  readonly baseline: readonly string[];
  /** The least multiple of NumPy's speed that passes. */
  readonly goal?: number | undefined;
}

const hasNumpy = spawnSync(PYTHON, ["-c", "import numpy, scipy.signal"]).status === 0;
if (!hasNumpy) {
  console.warn(`Skipping the NumPy baseline: ${PYTHON} cannot import NumPy and SciPy. Install them, or set PYTHON.`);
}

function timeHstar({ study, parameters, estimators, transitions }: Race): number {
  const variants = estimators.map((estimator) => ({ estimator, options: {} }));
  const limits = { dimensions: 1, states: 1000, transitions: 10_000 };
  const { cells, targets, derived } = study.resolve({ parameters, variants, targets: null, simulated: true, limits });
  const count = Math.round(TRANSITIONS_PER_ROUND / transitions(derived));
  let leastMicroseconds = Number.POSITIVE_INFINITY;
  for (let round = 0; round < ROUNDS; round++) {
    const start = process.cpuUsage();
    study.run({ cell: cells[0].cell, variants, targets, seed: 1, first: round * count, count });
    const { user, system } = process.cpuUsage(start);
    leastMicroseconds = Math.min(leastMicroseconds, user + system);
  }
  return (leastMicroseconds * 1000) / (count * transitions(derived));
}

function timeNumpy({ baseline }: Race): number {
  return JSON.parse(execFileSync(PYTHON, [BASELINE, ...baseline], { encoding: "utf8" })).ns_per_transition;
}

function printRow(...cells: readonly string[]): void {
  console.log(cells.map((cell) => cell.padStart(10)).join(""));
}

/** hstar and NumPy take turns, so that a busy spell slows both, and the least time of each counts. */
export function compare(title: string, races: readonly Race[]): void {
  console.log(`\n${title}: CPU nanoseconds per transition`);
  printRow("", "hstar", "NumPy", "ratio");
  for (const race of races) {
    let hstar = Number.POSITIVE_INFINITY;
    let numpy = Number.POSITIVE_INFINITY;
    for (let turn = 0; turn < TURNS; turn++) {
      hstar = Math.min(hstar, timeHstar(race));
      if (hasNumpy) numpy = Math.min(numpy, timeNumpy(race));
    }
    const ratio = numpy / hstar;
    printRow(race.name, hstar.toFixed(2), ...(hasNumpy ? [numpy.toFixed(2), `${ratio.toFixed(1)}x`] : ["-", "-"]));
    if (race.goal !== undefined && ratio < race.goal) {
      console.error(`The goal for ${race.name} is ${race.goal} times NumPy's speed, and this run falls short.`);
      process.exitCode = 1;
    }
  }
}
