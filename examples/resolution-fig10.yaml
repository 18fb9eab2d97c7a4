# Figure 10: the exact MSE of one update against h, on a fast and a slow system.
#
# Nothing is simulated: for one update theoryMse is exact, and equals mseTruncated. Each curve has a sharp dip, at the h
# where one step from theta0 lands nearest the true parameter. Our choices: both systems, and B.
name: resolution-fig10
study: lq
replications: 0 # theory only

parameters: { T: 8, B: 16384 }

grid:
  a: [-8, -1]
  gamma: [0.9, 0.99]
  h: { from: 0.0005, to: 4, count: 80, scale: log } # theory needs no whole N

zip: [[a, gamma]]

estimators:
  - mean-path-td: { alpha: 1, theta0: -1, updates: 1 }

chart: { table: results, x: h, y: theoryMse, color: a, title: The MSE of one update }
