# Figure 2: the path of mean-path TD, which ends at LSTD's answer and not at the true parameter.
#
# Expect LSTD's bias and MSE, 1.9e-4, from either start after about 50 updates. The mean of theta is then -0.0619, where
# thetaStar is -0.0621; both are columns of `--format csv`. Our choices: B, h, alpha and theta0.
name: resolution-fig02
study: lq
replications: 1000

parameters: { a: -8, gamma: 0.9, T: 8, B: 4096, h: 0.25 }

estimators:
  - lstd
  - mean-path-td: { alpha: 0.1, theta0: [0, 0.4], updates: [0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100] }

chart: { table: results, x: updates, y: theta, color: theta0, title: The path of mean-path TD }
