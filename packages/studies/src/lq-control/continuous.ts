// Control that acts at every instant.
import {
  add,
  congruent,
  lyapunov,
  type Matrix,
  multiply,
  norm,
  shift,
  trace,
  transpose,
  zeros,
} from "@hstar/numerics/matrix";
import { HstarError } from "@hstar/study";
import { hasSettled, leastCostGain, MOST_POLICY_STEPS, selectorOf } from "./policy.ts";
import type { System } from "./system.ts";

/** Dk = D + G·K + (L/2)·I: the closed loop, with the discount folded in. */
const closedLoop = ({ D, G, L }: System, K: Matrix): Matrix => shift(add(D, multiply(G, K)), L / 2);

/** P with Dk′·P + P·Dk = −(Q + K′·R·K). Null if the cost is infinite. */
function costOf(system: System, K: Matrix): Matrix | null {
  return lyapunov(transpose(closedLoop(system, K)), congruent(selectorOf(K), system.W));
}

/** The value at x = 0: σ²·trace(P)/L, or −∞. */
export function continuousValue(system: System, K: Matrix): number {
  const P = costOf(system, K);
  const value = P ? (system.sigma * system.sigma * trace(P)) / system.L + 0 : Number.NaN;
  return Number.isFinite(value) ? value : Number.NEGATIVE_INFINITY;
}

/** When inputs are cheap, a whole step overshoots to a loop too stiff to solve. Part of one is still an improvement. */
const MOST_STIFFENING = 100;

/**
 * Solves the Riccati equation by Newton's method, K ← −R⁻¹·G′·P, from K = 0, which is stable as D is.
 * Kleinman (1968), IEEE Trans. Automat. Control 13, 114.
 */
export function optimumOf(system: System): { K: Matrix; V: number } {
  const { G, R, d, m } = system;
  let K = zeros(m, d);
  for (let steps = 0; steps < MOST_POLICY_STEPS; steps++) {
    const P = costOf(system, K);
    const next = P && leastCostGain(R, multiply(transpose(G), P));
    if (!next) throw beyondPrecision();
    const step = add(next, K, -1);
    const stiffening = norm(multiply(G, step)) / norm(closedLoop(system, K));
    K = stiffening > MOST_STIFFENING ? add(K, step, MOST_STIFFENING / stiffening) : next;
    if (hasSettled(step, K)) break;
  }
  const V = continuousValue(system, K);
  if (V === Number.NEGATIVE_INFINITY) throw beyondPrecision();
  return { K, V };
}

function beyondPrecision(): HstarError {
  return new HstarError({
    code: "out_of_range",
    message: "The optimal control of this system is beyond double precision.",
    remedy: "Choose units that bring sigma and the entries of drift, inputMatrix, Q and R closer to 1.",
  });
}
