function print(what: string, value: number, unit: string, verdict: string): void {
  const text = value.toFixed(Math.abs(value) < 10 ? 2 : 1);
  console.log(`  ${what.padEnd(40)}${text.padStart(8)} ${unit.padEnd(2)}  ${verdict}`.trimEnd());
}

function judge(isMet: boolean, goal: string): string {
  if (!isMet) process.exitCode = 1;
  return `${isMet ? "ok" : "MISSED"}: ${goal}`;
}

/** Prints a measure, and fails the benchmark if it is above `most`. */
export function check(what: string, value: number, most: number | null, unit: string): void {
  print(what, value, unit, most === null ? "" : judge(value <= most, `at most ${most}`));
}

/** Prints a measure, and fails the benchmark if it is below `least`. */
export function checkAtLeast(what: string, value: number, least: number | null, unit: string): void {
  print(what, value, unit, least === null ? "" : judge(value >= least, `at least ${least}`));
}

/** Checks the median of an odd number of measures, and lists them all. */
export function checkMedian(values: readonly number[], checkOne: (median: number) => void): void {
  const sorted = values.toSorted((a, b) => a - b);
  checkOne(sorted[(sorted.length - 1) / 2]);
  console.log(`    the median of ${sorted.map((value) => value.toFixed(2)).join(", ")}`);
}
