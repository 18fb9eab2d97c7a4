# Figure 9, offline: stochastic TD with averaged iterates, with the best step size at each h.
#
# Expect h* = 0.25 and nearly LSTD's MSE of 1.9e-4. alpha = 1 blows up from h = 0.25 up, as `hstar results` shows.
# `hstar profile` shows the alpha chosen at each h. Our choices: the step sizes, theta0 = 0, B and the epochs.
name: resolution-fig09
study: lq
replications: 1000

parameters: { a: -8, gamma: 0.9, T: 8, B: 4096 }

grid:
  N: { powersOf: 2, from: 2, to: 12 } # h = T / N, from 2 down to a single trajectory

estimators:
  - offline-td: { alpha: [0.001, 0.01, 0.1, 1], epochs: [1, 5], iterate: averaged }

optimize: { over: h, tune: [alpha] }

chart: { table: profile, x: h, y: mse, color: epochs, title: Offline TD with averaged iterates }
