# Figure 11: how often each estimator prefers the worse of two states, on the process of Figure 10.
#
# Expect the rate of wrong signs to follow its theory. The two states differ by 0.24 in this instance.
# To be wrong 5% of the time TD needs about 360 trajectories, and Monte Carlo 58,000 (sampleSizeFor5Percent).
# The paper has 10,000 replications.
name: benefits-fig11
study: mrp
replications: 2000

parameters: { family: cyclic, W: 5, T: 120, p: 0.1 }

grid:
  trajectories: [20, 50, 100, 200, 500, 2000]

targets:
  advantage: { s1_1: 1, s1_2: -1 }

estimators: [td, monte-carlo]
baseline: monte-carlo

chart: { table: results, x: trajectories, y: wrongSign, color: estimator, title: Wrong decisions }
