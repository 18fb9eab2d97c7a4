# A fork that breaks Theorem 8.4 as printed.
#
# The crossing time of a and b is 1.5 at every length, so the theorem would hold trajectories x TD's MSE to 6. It is
# 16/3 + 4 len / 15 instead: 32 at len = 100. tdUpperBound has the occupancy distance in place of the crossing
# time, and holds; `--format csv` has those columns.
name: benefits-fork
study: mrp
replications: 4000

parameters: { family: fork, trajectories: 1000, sampling: counts }

grid:
  len: [1, 3, 10, 30, 100]

targets:
  advantage: { a: 1, b: -1 }

estimators: [td, monte-carlo]
baseline: monte-carlo

chart: { table: results, x: len, y: mse, color: estimator, title: An early crossing does not bound TD's error }
