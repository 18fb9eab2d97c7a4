import { HstarError } from "@hstar/study";

/** A·x = b, known by its products. */
export interface LinearSystem {
  /** out = A·x. */
  multiply(x: Float64Array, out: Float64Array): void;
  /** out = b − A·x, and `sizes` = the sum of the magnitudes that were rounded on the way to each entry. */
  residual(x: Float64Array, out: Float64Array, sizes: Float64Array): void;
  /** Turns v into roughly A⁻¹·v. */
  precondition(v: Float64Array): void;
}

/** How many vectors of the system's size an Iteration holds. */
export const ITERATION_VECTORS = 8;
const MOST_STEPS = 5000;
/** What one round takes off the residual. */
const REDUCTION = 1e-10;
const ROUNDING = 2 * Number.EPSILON;
const UNDERFLOW = 1e-290;

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

function addMultiple(sum: Float64Array, factor: number, v: Float64Array): void {
  for (let i = 0; i < sum.length; i++) sum[i] += factor * v[i];
}

/**
 * Iterative refinement until every equation holds to its own rounding error, so that small entries of the solution are
 * as good as large ones. Each round finds its correction by BiCGSTAB.
 * Van der Vorst (1992), SIAM J. Sci. Stat. Comput. 13, 631.
 */
export class Iteration {
  private readonly r: Float64Array;
  private readonly sizes: Float64Array;
  private readonly shadow: Float64Array;
  private readonly scratch: readonly Float64Array[];

  constructor(size: number) {
    this.r = new Float64Array(size);
    this.sizes = new Float64Array(size);
    // Irregular and nowhere 0: the usual choice, the first residual, breaks down on a sparse b.
    this.shadow = new Float64Array(size).map((_, i) => 0.5 + (Math.sqrt(1e6 * i + 2e6 + 1) % 1));
    this.scratch = Array.from({ length: 5 }, () => new Float64Array(size));
  }

  /** Turns the first guess in x into the solution. */
  solve(system: LinearSystem, x: Float64Array): void {
    const { r, sizes } = this;
    for (let round = 0, steps = 0; steps < MOST_STEPS; round++) {
      system.residual(x, r, sizes);
      if (!Number.isFinite(dot(sizes, this.shadow))) break;
      let settled = true;
      for (let i = 0; i < r.length; i++) {
        if (Math.abs(r[i]) > ROUNDING * sizes[i] + UNDERFLOW) settled = false;
        // From the third round, the noise of the equations that hold must not drown the others.
        else if (round >= 2) r[i] = 0;
      }
      // Over a long horizon, one round can leave an error that hardly shows in the residual.
      if (settled && round !== 1) return;
      steps += this.correct(system, x, MOST_STEPS - steps);
    }
    throw new HstarError({
      code: "not_converged",
      message: `The equations of ${x.length} states are too interlinked to eliminate, and iterating them did not converge.`,
      remedy: "Make trajectories end sooner, or use a process with fewer states on its cycles.",
    });
  }

  /** Adds A⁻¹·r to x, or as much of it as was found before a breakdown. Returns the steps taken. */
  private correct(system: LinearSystem, x: Float64Array, mostSteps: number): number {
    const { r, shadow } = this;
    const [p, v, z, t, correction] = this.scratch;
    let scale = UNDERFLOW;
    for (let i = 0; i < r.length; i++) scale = Math.max(scale, Math.abs(r[i]));
    for (let i = 0; i < r.length; i++) r[i] /= scale;
    const goal = REDUCTION * REDUCTION * dot(r, r);
    const image = (of: Float64Array, out: Float64Array): void => {
      z.set(of);
      system.precondition(z);
      system.multiply(z, out);
    };
    const advance = (length: number, along: Float64Array): boolean => {
      if (length === 0 || !Number.isFinite(length)) return false;
      addMultiple(correction, length, z);
      addMultiple(r, -length, along);
      return dot(r, r) > goal;
    };

    correction.fill(0);
    p.set(r);
    let rho = dot(shadow, r);
    let steps = 0;
    while (++steps < mostSteps) {
      image(p, v);
      const alpha = rho / dot(shadow, v);
      if (!advance(alpha, v)) break;
      image(r, t);
      const omega = dot(t, r) / dot(t, t);
      if (!advance(omega, t)) break;
      const previous = rho;
      rho = dot(shadow, r);
      const beta = (rho / previous) * (alpha / omega);
      for (let i = 0; i < p.length; i++) p[i] = r[i] + beta * (p[i] - omega * v[i]);
    }
    addMultiple(x, scale, correction);
    return steps;
  }
}
