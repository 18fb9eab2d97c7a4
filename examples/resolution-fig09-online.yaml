# Figure 9, online: stochastic TD along one continuing trajectory, with the best step size at each h.
#
# Expect h* between 0.125 and 0.25, as offline. alpha = 1 blows up from h = 0.25 up, as `hstar results` shows.
# `hstar profile` shows the alpha chosen at each h. Our choices: the step sizes, theta0 = 0 and the updates.
name: resolution-fig09-online
study: lq
replications: 1000

parameters: { a: -8, gamma: 0.9 } # there is no data set, so no T or B

grid:
  h: { powersOf: 2, from: -9, to: 1 }

estimators:
  - online-td: { alpha: [0.001, 0.01, 0.1, 1], updates: [1000, 10000], iterate: averaged }

optimize: { over: h, tune: [alpha] }

chart: { table: profile, x: h, y: mse, color: updates, title: Online TD with averaged iterates }
