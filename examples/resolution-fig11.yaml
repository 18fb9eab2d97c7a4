# Figure 11: the best h for one update, and its MSE, over horizons and budgets.
#
# Read "theory h*" and "least MSE", which are exact and search every real h from T / B to T / 2. Expect h* near 0.01,
# except where a long T and a small B push it to an end of that range, and at T = 0.5, where a second dip is lower.
name: resolution-fig11
study: lq
replications: 0 # theory only

parameters: { a: -1, gamma: 0.99 }

grid:
  T: [0.5, 1, 2, 5, 10, 20, 50]
  B: [1000, 3000, 10000, 30000, 100000, 300000, 1000000]
  N: { from: 2, to: 10000, count: 25, scale: log } # h = T / N. This only sketches each curve; N > B is over_budget

estimators:
  - mean-path-td: { alpha: 1, theta0: 0, updates: 1 }

# For the figure's other panel, give `hstar plot` --color theoryOptimumMse.
chart: { table: optimum, kind: heatmap, x: T, y: B, color: theoryOptimum, title: The best h for one update }
