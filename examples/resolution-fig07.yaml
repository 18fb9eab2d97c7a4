# Figure 7: converged TD against Monte Carlo, at T = 8 and at Monte Carlo's best T.
#
# Expect TD to reach 4.8e-5 at T = 8. Monte Carlo ignores rewards after T, which holds it at 0.065 there. Its best over
# every T and h is 1.52e-4, at T = 52.3 and h = 0.182: still three times TD's.
# Our choices: B, which gives the paper's best T of 52, and LSTD for TD run to convergence.
name: resolution-fig07
study: lq
replications: 4000

parameters: { a: -8, gamma: 0.9, B: 16384 }

grid:
  T: [8, 52.3] # monteCarloJointOptimum in hstar/theory finds the second
  N: [4, 8, 16, 32, 64, 128, 287, 512, 1024, 2048, 4096, 8192, 16384] # h = T / N, so 287 is h = 0.182 at T = 52.3

exclude: [{ T: 8, N: 287 }]

estimators: [lstd, monte-carlo]

chart: { table: results, x: h, y: mse, color: estimator, facet: T, title: TD against Monte Carlo }
