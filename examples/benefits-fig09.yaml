# Figure 9: Figure 3 on a process with cycles, where a tenth of the states also lead back.
#
# At T = 120, expect TD's MSE to be 3 to 5 times smaller for a value, and over 100 times smaller for the advantage,
# where it again stays flat in T.
# The paper has 10,000 replications.
name: benefits-fig09
study: mrp
replications: 1000

parameters: { family: cyclic, W: 5, p: 0.1, trajectories: 2000 }

grid:
  T: [5, 10, 20, 40, 80, 120]

estimators: [td, monte-carlo]
baseline: monte-carlo

chart: { table: results, x: T, y: mse, color: estimator, facet: target, title: Errors with cycles }
