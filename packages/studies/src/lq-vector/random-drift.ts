import { Random, streamKey } from "@hstar/numerics";
import { dot, type Matrix, symmetrise, tabulate } from "@hstar/numerics/matrix";

export type RandomDrift = Readonly<Record<"dimension" | "instance", number>>;

/** Gram–Schmidt on normal vectors gives a uniformly random orthonormal basis. */
function randomBasis(d: number, random: Random): Float64Array[] {
  const basis: Float64Array[] = [];
  while (basis.length < d) {
    const vector = new Float64Array(d);
    random.fillNormal(vector);
    for (const earlier of basis) {
      const overlap = dot(vector, earlier);
      for (let i = 0; i < d; i++) vector[i] -= overlap * earlier[i];
    }
    const length = Math.sqrt(dot(vector, vector));
    basis.push(vector.map((entry) => entry / length));
  }
  return basis;
}

/** Eigenvalues uniform on [−12, −4] in a random orthogonal basis. The sweep's seed plays no part. */
export function randomDrift({ dimension: d, instance }: RandomDrift): Matrix {
  const random = new Random(streamKey(instance, "lq-vector", d, "drift"));
  const eigenvalues = Array.from({ length: d }, () => -12 + 8 * random.uniform());
  const basis = randomBasis(d, random);
  return symmetrise(tabulate(d, d, (i, j) => basis.reduce((sum, v, m) => sum + eigenvalues[m] * v[i] * v[j], 0)));
}
