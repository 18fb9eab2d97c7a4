# Figure 7: two paths that share a lane, but are never in one state at the same time.
#
# They cross after 2 steps and meet only at the end, after m + 1. The crossing is what counts: for the advantage,
# trajectories x MSE stays 2 for TD, and is (4 m + 2) / 3 for Monte Carlo.
# Our choices: all the numbers, as the paper's figure is a diagram.
name: benefits-fig07
study: mrp
replications: 4000

parameters: { family: offset, trajectories: 200 }

grid:
  m: { powersOf: 2, from: 1, to: 7 }

targets:
  advantage: { s1_1: 1, s1_2: -1 }

estimators: [td, monte-carlo]
baseline: monte-carlo

chart: { table: results, x: m, y: mse, color: estimator, title: Crossing without meeting }
