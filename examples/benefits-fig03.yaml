# Figure 3: the errors of TD and Monte Carlo on a layered process, as the horizon grows.
#
# For a value both errors grow linearly in T, and at T = 120 TD's is nearly W = 5 times smaller. For the advantage
# Monte Carlo's grows too, but TD's stays flat, and ends about 100 times smaller (92 in this instance).
# The paper has 10,000 replications. Another `instance` draws another process, and moves the advantage's ratio.
name: benefits-fig03
study: mrp
replications: 2000

parameters: { family: layered, W: 5, trajectories: 2000 }

grid:
  T: [5, 10, 20, 40, 80, 120]

estimators: [td, monte-carlo]
baseline: monte-carlo

chart: { table: results, x: T, y: mse, color: estimator, facet: target, title: Errors against the horizon }
