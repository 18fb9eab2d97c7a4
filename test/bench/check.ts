/** Prints a measure, and fails the benchmark if it is above `most`. */
export function check(what: string, value: number, most: number | null, unit: string): void {
  const missed = most !== null && !(value <= most);
  if (missed) process.exitCode = 1;
  const verdict = most === null ? "" : `${missed ? "MISSED" : "ok"}: at most ${most}`;
  console.log(`  ${what.padEnd(40)}${value.toFixed(1).padStart(8)} ${unit.padEnd(2)}  ${verdict}`.trimEnd());
}
