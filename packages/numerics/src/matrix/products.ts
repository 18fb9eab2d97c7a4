import type { Matrix } from "./matrix.ts";
import { padded, workspaceOf } from "./workspace.ts";

/** Adds Σ row[i]·row[offset + j] over the first `count` rows of `samples` to each entry (i, j) of `sums`. */
export function addCrossProducts(sums: Matrix, samples: Matrix, count: number, offset: number): void {
  const { rows, columns, data: out } = sums;
  const { columns: width, data } = samples;
  const stride = padded(columns);
  const first = padded(rows) * stride;
  const end = first + count * width;
  const { kernel, doubles, base } = workspaceOf(end + 4);
  doubles.set(data.subarray(0, count * width), first);
  kernel.crossProducts(base, 8 * padded(rows), 8 * stride, base + 8 * first, base + 8 * end, 8 * width, 8 * offset);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) out[i * columns + j] += doubles[i * stride + j];
}
