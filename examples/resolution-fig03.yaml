# Figure 3: the MSE of converged TD against h, with the best step size at each h.
#
# Expect LSTD's curve from every start, with h* = 0.25 and an MSE of 1.9e-4. alpha = 1 is unstable from h = 0.25 up.
# `hstar profile` shows the alpha chosen at each h. Our choices: B, theta0 and the number of updates.
name: resolution-fig03
study: lq
replications: 1000

parameters: { a: -8, gamma: 0.9, T: 8, B: 4096 }

grid:
  N: { powersOf: 2, from: 2, to: 12 } # h = T / N, from 2 down to a single trajectory

estimators:
  - lstd
  - mean-path-td: { alpha: [0.1, 1, 10], theta0: [-1, 0, 0.4], updates: 1e9 } # a closed form, so updates are free

optimize: { over: h, tune: [alpha] }

chart: { table: profile, x: h, y: mse, color: theta0, title: Converged TD and LSTD }
