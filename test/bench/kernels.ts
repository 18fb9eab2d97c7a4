// Times the tuned studies against NumPy, each on one thread and by CPU time. Run from the repository's root.
import { lq, mrp } from "@hstar/studies";
import { compare, type Race } from "./races/compare.ts";
import ou from "./studies/ou.ts";

const B = 16384;
const LAYERED = { family: "layered", W: 5, T: 120, instance: 1, trajectories: 2000, noise: "uniform" };

function lqRace(N: number, goal?: number): Race {
  return {
    name: `N = ${N}`,
    study: lq,
    parameters: { a: -8, sigma: 1, gamma: 0.9, T: 8, B, N },
    estimators: ["lstd", "monte-carlo"],
    transitions: ({ M }) => Number(M) * (N - 1),
    baseline: ["lq", String(N)],
    goal,
  };
}

function ouRace(N: number, goal?: number): Race {
  return { ...lqRace(N, goal), study: ou, transitions: () => (B / N) * (N - 1) };
}

function mrpRace(sampling: string, goal: number): Race {
  return {
    name: sampling,
    study: mrp,
    parameters: { ...LAYERED, sampling },
    estimators: ["td", "monte-carlo"],
    transitions: () => LAYERED.trajectories * (LAYERED.T - 1),
    baseline: ["mrp"],
    goal,
  };
}

compare(`lq with LSTD and Monte Carlo, B = ${B}`, [lqRace(4), lqRace(256, 6), lqRace(B)]);
compare("The same work in a user's study, test/bench/studies/ou.ts", [ouRace(256, 4), ouRace(B)]);
compare("mrp with TD and Monte Carlo, 5 states × 119 layers × 2,000 trajectories", [
  mrpRace("paths", 6),
  mrpRace("counts", 15),
]);
