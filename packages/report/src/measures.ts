const TITLES = new Map([
  ["mse", "MSE"],
  ["mseRatio", "MSE ratio"],
  ["medianAbsError", "median |error|"],
  ["wrongSign", "wrong sign"],
  ["bias", "bias"],
  ["variance", "variance"],
  ["slope", "slope"],
]);

/** The column `theoryX` predicts the measure `x`. */
export function predictionOf(name: string): string {
  return `theory${name.charAt(0).toUpperCase()}${name.slice(1)}`;
}

/** What a reader calls a measure or its prediction. Any other column goes by its name. */
export function measureTitle(name: string): string {
  const predicted = [...TITLES].find(([measure]) => predictionOf(measure) === name);
  return predicted ? `theory ${predicted[1]}` : (TITLES.get(name) ?? name);
}
