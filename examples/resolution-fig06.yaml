# Figure 6: how the best h of mean-path TD shrinks over a hundred updates.
#
# Expect h* = 1, 0.5 and 0.25 after 1, 10 and 100 updates, from either start. By then it has LSTD's h* and MSE.
# The theory's h* after five updates is a narrow dip from overshooting, as in resolution-fig01.
name: resolution-fig06
study: lq
replications: 1000

parameters: { a: -8, gamma: 0.9, T: 8, B: 16384 }

grid:
  N: { powersOf: 2, from: 2, to: 14 } # h = T / N, from 2 down to a single trajectory

estimators:
  - mean-path-td: { alpha: 0.1, theta0: [0, 0.4], updates: [1, 2, 5, 10, 20, 50, 100] }

chart: { table: results, x: h, y: mse, color: updates, facet: theta0, title: A hundred updates of mean-path TD }
