# The best sampling interval h* for LSTD, mean-path TD and Monte Carlo, at three data budgets.
#
# The system is dX = a X dt + sigma dW. A budget of B samples buys B / N trajectories of N = T / h samples each.
# A small h follows each trajectory closely but leaves few of them; a large h does the opposite.
name: budget
study: lq
seed: 1
replications: 2000 # independent data sets for each cell

parameters:
  a: -8 # the drift
  gamma: 0.9 # the discount for one unit of time
  T: 8 # the length of a trajectory

# Every combination is a cell. One with N > B cannot run, and is reported as over_budget.
grid:
  B: [1024, 4096, 16384]
  N: { powersOf: 2, from: 2, to: 15 } # h from 2 down to 2^-12

# All three see the same data sets.
estimators:
  - lstd
  - mean-path-td: { alpha: 0.1, updates: 10 } # stopped early, so it prefers a longer h
  - monte-carlo
