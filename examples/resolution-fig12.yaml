# Figure 12: the best h for one update against the horizon, at a small and a large budget.
#
# Read "theory h*", which is exact and searches every real h from T / B to T / 2. At B = 1000 expect it to meet T / B
# at T = 9.416 and follow it; by T = 20 it has jumped to T / 2, where nothing is learnt.
# At B = 1000000 it stays near 0.01 from T = 2 on.
name: resolution-fig12
study: lq
replications: 0 # theory only

parameters: { a: -1, gamma: 0.99 }

grid:
  B: [1000, 1000000]
  T: [0.5, 1, 2, 3, 5, 7, 9, 9.4, 9.5, 11, 13, 15, 20, 30, 50]
  N: { from: 2, to: 10000, count: 25, scale: log } # h = T / N. This only sketches each curve; N > B is over_budget

estimators:
  - mean-path-td: { alpha: 1, theta0: 0, updates: 1 }

chart: { table: optimum, x: T, y: theoryOptimum, facet: B, title: The best h for one update against T }
