# Figure 5, right: converged TD at six drifts.
#
# The faster the system, the shorter h* and the smaller the MSE. Expect h* = 1, 0.5, 0.5, 0.25, 0.25 and 0.125.
# Our choice: LSTD for TD run to convergence.
name: resolution-fig05-drift
study: lq
replications: 4000

parameters: { gamma: 0.9, T: 8, B: 4096 }

grid:
  a: [-1, -2, -4, -6, -8, -16]
  N: { powersOf: 2, from: 2, to: 12 } # h = T / N, from 2 down to a single trajectory

estimators: [lstd]

chart: { table: results, x: h, y: mse, color: a, title: Converged TD at six drifts }
