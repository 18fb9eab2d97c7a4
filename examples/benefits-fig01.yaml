# Figure 1: a funnel of 100 pages that share one checkout.
#
# TD learns the checkout's rate from the visitors of every page, and Monte Carlo from one page's alone. Expect TD's
# MSE to be a tenth of Monte Carlo's: trajectories x MSE nears 0.099 against 0.99 for a page's value, and 0.18 against
# 1.98 for its advantage over another page.
# Our choices: the click and buy rates, and the sizes of the data sets.
name: benefits-fig01
study: mrp
replications: 10000

parameters: { family: funnel, pages: 100, click: 0.1, buy: 0.1, sampling: counts }

grid:
  trajectories: [2000, 10000, 50000, 250000]

estimators: [td, monte-carlo]
baseline: monte-carlo

chart: { table: results, x: trajectories, y: mse, color: estimator, facet: target, title: TD pools what pages share }
