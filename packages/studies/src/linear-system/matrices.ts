// Readers of the matrices in a sweep file. Each refusal names its parameter.
import { at, fromRows, identity, lyapunov, type Matrix, symmetricEigen, tabulate } from "@hstar/numerics/matrix";
import { HstarError } from "@hstar/study";

/** Relative differences below this are put down to rounding in whatever computed the matrix. */
const ROUNDING = 1e-12;

const AS_ROWS = "Write it as a list of rows of equal length, such as [[-2, 1], [0, -3]].";

function refusal(name: string, code: string, fault: string, remedy: string): HstarError {
  return new HstarError({ code, message: `${name} ${fault}.`, remedy, path: ["parameters", name] });
}

/** Refuses a parameter that has more than `limit` dimensions. */
export function checkDimensions(name: string, dimensions: number, limit: number): void {
  if (dimensions <= limit) return;
  const remedy = `Use a system with at most ${limit} dimensions.`;
  throw refusal(
    name,
    "over_limit",
    `has ${dimensions} dimensions; the limit is ${limit} (HSTAR_MAX_DIMENSIONS)`,
    remedy,
  );
}

/** A list of equally long rows of finite numbers, at most `limit` each way. −0 becomes 0. */
export function readMatrix(name: string, value: unknown, limit: number): Matrix {
  if (!Array.isArray(value) || !Array.isArray(value[0]) || value[0].length === 0)
    throw refusal(name, "invalid_matrix", "is not a matrix", AS_ROWS);
  const columns = value[0].length;
  checkDimensions(name, Math.max(value.length, columns), limit);
  for (const [i, row] of value.entries()) {
    if (!Array.isArray(row) || row.length !== columns)
      throw refusal(name, "invalid_matrix", `is ragged: row ${i + 1} is not a list as long as row 1`, AS_ROWS);
    const j = row.findIndex((entry) => !Number.isFinite(entry));
    if (j >= 0) {
      const fault = `has an entry that is not a finite number, in row ${i + 1}, column ${j + 1}`;
      throw refusal(name, "invalid_matrix", fault, "Write each entry as a plain number, without quotes.");
    }
  }
  return fromRows(value.map((row: number[]) => row.map((entry) => entry + 0)));
}

/** A square matrix whose eigenvalues all have negative real parts. */
export function readDrift(value: unknown, limit: number): Matrix {
  const drift = readMatrix("drift", value, limit);
  if (drift.rows !== drift.columns) {
    const fault = `must be square, but is ${drift.rows} by ${drift.columns}`;
    throw refusal("drift", "wrong_size", fault, "Give it one row and one column for each state variable.");
  }
  if (lyapunov(drift, identity(drift.rows))) return drift;
  const fault = "is not stable: it has an eigenvalue whose real part is positive, zero or too near zero to tell";
  throw refusal("drift", "unstable_drift", fault, "Make its diagonal more negative, so that every mode decays.");
}

/** A matrix with a row for each state variable and a column for each input. */
export function readInputMatrix(value: unknown, states: number, limit: number): Matrix {
  const matrix = readMatrix("inputMatrix", value, limit);
  if (matrix.rows === states) return matrix;
  const fault = `must have as many rows as drift, ${states}, but has ${matrix.rows}`;
  const remedy = "Give it a row for each state variable and a column for each input, such as [[0], [2]].";
  throw refusal("inputMatrix", "wrong_size", fault, remedy);
}

const COSTS = {
  Q: { weighs: "state variable", kind: "semidefinite", eigenvalues: "0 or more", least: -ROUNDING },
  R: { weighs: "input", kind: "definite", eigenvalues: "above 0", least: ROUNDING },
};

/** A symmetric matrix of `size` rows: positive semidefinite for Q, positive definite for R. */
export function readCost(name: keyof typeof COSTS, value: unknown, size: number, limit: number): Matrix {
  const { weighs, kind, eigenvalues, least } = COSTS[name];
  const given = readMatrix(name, value, limit);
  if (given.rows !== size || given.columns !== size) {
    const fault = `must be ${size} by ${size}, but is ${given.rows} by ${given.columns}`;
    throw refusal(name, "wrong_size", fault, `Give it one row and one column for each ${weighs}.`);
  }
  // With a unit diagonal, neither test depends on the units of the variables.
  const units = Array.from({ length: size }, (_, i) => Math.sqrt(Math.abs(at(given, i, i))) || 1);
  const inUnits = (A: Matrix): Matrix => tabulate(size, size, (i, j) => at(A, i, j) / units[i] / units[j]);
  const cost = tabulate(size, size, (i, j) => {
    const [upper, lower] = [at(given, Math.min(i, j), Math.max(i, j)), at(given, Math.max(i, j), Math.min(i, j))];
    if (Math.abs(upper - lower) <= ROUNDING * units[i] * units[j]) return upper;
    const fault = `is not symmetric: row ${i + 1}, column ${j + 1} is ${upper}, but its mirror image is ${lower}`;
    throw refusal(name, "not_symmetric", fault, "Replace both entries with their mean, which gives the same cost.");
  });
  if (symmetricEigen(inUnits(cost)).values.every((eigenvalue) => eigenvalue > least)) return cost;
  const remedy = `Give a matrix whose eigenvalues are all ${eigenvalues}, such as the identity.`;
  throw refusal(name, `not_positive_${kind}`, `is not positive ${kind}`, remedy);
}
