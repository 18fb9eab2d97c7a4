# Figure 10: how soon the large-sample theory holds, on the process of Figure 9 at T = 120.
#
# From 100 trajectories on, expect each MSE within about 10% of its prediction. With 20 it can be well above, and a
# few data sets miss a target's state; they are counted as undefined.
# The paper has 10,000 replications.
name: benefits-fig10
study: mrp
replications: 2000

parameters: { family: cyclic, W: 5, T: 120, p: 0.1 }

grid:
  trajectories: [20, 50, 100, 200, 500, 1000]

estimators: [td, monte-carlo]
baseline: monte-carlo

chart: { table: results, x: trajectories, y: mse, color: estimator, facet: target, title: Errors against the data }
