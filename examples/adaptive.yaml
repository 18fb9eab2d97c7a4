# The best sampling interval h* for LSTD, with replications spent only where the answer is in doubt.
#
# Every cell starts with 100 replications. Those whose MSE cannot yet be told from the least one double their count,
# until one value of h is left for each budget. The `stopped` column says how each row ended.
name: adaptive
study: lq
seed: 1
replications: { min: 100, max: 12800, until: resolved } # or until: { relativeSe: 0.02 }

parameters: { a: -8, gamma: 0.9, T: 8 }

grid:
  B: [1024, 4096, 16384]
  N: { powersOf: 2, from: 2, to: 10 } # h from 2 down to 2^-7

estimators: [lstd]
