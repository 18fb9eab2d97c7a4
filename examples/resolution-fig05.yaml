# Figure 5, left: converged TD at four data budgets.
#
# Expect h* = 0.25 throughout, with MSEs of 7.5e-4, 1.9e-4, 4.8e-5 and 1.3e-5. h* holds still because the bias happens
# to vanish at h = 0.214; resolution-budget-matters shows the usual case.
# Our choices: the budgets, and LSTD for TD run to convergence (resolution-fig03 shows that they agree).
name: resolution-fig05
study: lq
replications: 2000

parameters: { a: -8, gamma: 0.9, T: 8 }

# A cell with N > B cannot run, and is reported as over_budget.
grid:
  B: [1024, 4096, 16384, 65536]
  N: { powersOf: 2, from: 2, to: 15 } # h = T / N, from 2 down to 2^-12

estimators: [lstd]

chart: { table: results, x: h, y: mse, color: B, title: Converged TD at four budgets }
