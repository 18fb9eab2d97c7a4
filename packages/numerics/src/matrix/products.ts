import type { Matrix } from "./matrix.ts";

/**
 * Adds Σ row[i]·row[offset + j] over the first `count` rows of `samples` to each entry (i, j) of `sums`.
 * Four sums run side by side, which shares the loads and hides the adder's latency.
 */
export function addCrossProducts(sums: Matrix, samples: Matrix, count: number, offset: number): void {
  const { rows, columns, data: out } = sums;
  const { columns: width, data } = samples;
  const end = count * width;
  for (let i = 0; i < rows; i++) {
    let j = 0;
    for (; j + 4 <= columns; j += 4) {
      let s0 = 0;
      let s1 = 0;
      let s2 = 0;
      let s3 = 0;
      for (let left = i, right = offset + j; left < end; left += width, right += width) {
        const factor = data[left];
        s0 += factor * data[right];
        s1 += factor * data[right + 1];
        s2 += factor * data[right + 2];
        s3 += factor * data[right + 3];
      }
      const first = i * columns + j;
      out[first] += s0;
      out[first + 1] += s1;
      out[first + 2] += s2;
      out[first + 3] += s3;
    }
    for (; j < columns; j++) {
      let sum = 0;
      for (let left = i, right = offset + j; left < end; left += width, right += width) sum += data[left] * data[right];
      out[i * columns + j] += sum;
    }
  }
}
