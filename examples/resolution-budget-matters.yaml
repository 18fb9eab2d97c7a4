# Where "h* does not depend on the budget" stops being true: gamma = 0.99.
#
# At gamma = 0.9 the bias of converged TD happens to vanish at h = 0.214, and h* settles there. At gamma = 0.99 it
# vanishes only as h goes to 0, so more data buys a shorter h, and h* tends to fall like B^(-1/3). Expect the theory's
# h* to go from 0.19 to 0.07 over these budgets, against 0.27 to 0.22 at gamma = 0.9.
name: resolution-budget-matters
study: lq
replications: 2000

parameters: { a: -8, T: 8 }

grid:
  gamma: [0.9, 0.99]
  B: [1024, 4096, 16384, 65536]
  N: [16, 24, 32, 48, 64, 96, 128, 192, 256] # h = T / N, from 0.5 down to 1/32

estimators: [lstd]

chart: { table: optimum, x: B, y: h, color: gamma, title: The best h against the budget }
