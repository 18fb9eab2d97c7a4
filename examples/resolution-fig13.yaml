# Figure 13: the best h for one update against the budget, at four horizons.
#
# Read "theory h*", which is exact and searches every real h from T / B to T / 2. Expect it to settle near 0.01 as B
# grows. With a long T and a small B it is at an end of that range instead. Our choice: the horizons.
name: resolution-fig13
study: lq
replications: 0 # theory only

parameters: { a: -1, gamma: 0.99 }

grid:
  T: [2, 8, 15, 50]
  B: [1000, 2000, 5000, 10000, 20000, 50000, 100000, 1000000]
  N: { from: 2, to: 10000, count: 25, scale: log } # h = T / N. This only sketches each curve; N > B is over_budget

estimators:
  - mean-path-td: { alpha: 1, theta0: 0, updates: 1 }

chart: { table: optimum, x: B, y: theoryOptimum, color: T, title: The best h for one update against B }
