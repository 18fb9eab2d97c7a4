# Figure 1: the MSE of mean-path TD against h, over its first ten updates.
#
# Expect h* = 1 after one update and 0.5 after ten, from either start. A small h only looks bad because each update
# moves theta by an amount proportional to h, so it has not converged yet. Near h = 2 an update overshoots, and after
# an odd number of them the theory finds a narrow dip there, where the overshoot cancels the bias.
name: resolution-fig01
study: lq
replications: 1000

parameters: { a: -8, gamma: 0.9, T: 8, B: 16384 }

grid:
  N: { powersOf: 2, from: 2, to: 14 } # h = T / N, from 2 down to a single trajectory

estimators:
  - mean-path-td: { alpha: 0.1, theta0: [0, 0.4], updates: { from: 1, to: 10, step: 1 } }

chart: { table: results, x: h, y: mse, color: updates, facet: theta0, title: The first ten updates of mean-path TD }
