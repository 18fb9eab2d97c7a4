interface MeanWithError {
  readonly mean: number;
  /** The sample standard deviation, with divisor n − 1; null for a single value. */
  readonly sd: number | null;
  /** sd / √n. */
  readonly se: number | null;
}

export function sumOf(values: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}

export function meanOf(values: Float64Array): number {
  const mean = sumOf(values) / values.length;
  // The sum may overflow although the mean does not.
  return Number.isFinite(mean) ? mean : sumOf(values.map((value) => value / values.length));
}

function scaledSquares(values: Float64Array, mean: number, scale: number): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) {
    const deviation = (values[i] - mean) / scale;
    sum += deviation * deviation;
  }
  return sum;
}

/** Two sequential passes, so that the result depends on the order of the values and on nothing else. */
export function meanWithError(values: Float64Array): MeanWithError {
  const n = values.length;
  const mean = meanOf(values);
  if (n < 2 || !Number.isFinite(mean)) return { mean, sd: null, se: null };
  let scale = 1;
  let squares = scaledSquares(values, mean, scale);
  if (squares === Infinity || squares < 1e-280) {
    // The squares left the range of a double; those of the deviations over the largest cannot.
    scale = values.reduce((largest, value) => Math.max(largest, Math.abs(value - mean)), 0) || 1;
    squares = scaledSquares(values, mean, scale);
  }
  const sd = scale * Math.sqrt(squares / (n - 1));
  return { mean, sd, se: sd / Math.sqrt(n) };
}

/** Linear between order statistics (type 7 of Hyndman and Fan). */
export function quantileOf(sorted: Float64Array, p: number): number {
  const position = p * (sorted.length - 1);
  const below = Math.floor(position);
  const share = position - below;
  if (share === 0 || sorted[below] === sorted[below + 1]) return sorted[below];
  return (1 - share) * sorted[below] + share * sorted[below + 1];
}
