# Figure 4: the best h for LSTD in three dimensions, with full and with diagonal features.
#
# Expect h* = 0.25 at B = 1024, a near tie at 4096, and 0.125 at 16384. The two feature sets are almost
# indistinguishable. Our choices: the drift (the paper's is random), Q, the estimator and the budgets.
name: resolution-fig04
study: lq-vector
replications: 1000

parameters:
  drift: [[-6, 2, 0], [-1, -8, 3], [0.5, -2, -10]] # or a random one: { dimension: 3, instance: 1 }
  gamma: 0.9
  T: 8 # Q is the identity unless given

grid:
  B: [1024, 4096, 16384]
  N: { powersOf: 2, from: 2, to: 8 } # h = T / N, from 2 down to 1/32

# svec has every product of two coordinates, so it can hold the true value function. diagonal has only the squares.
estimators:
  - lstd: { features: [svec, diagonal] }

chart: { x: h, y: mse, color: B, facet: features, title: LSTD in three dimensions }
