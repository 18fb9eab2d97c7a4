# Figure 8: the best sampling interval for learning to control a DC motor with LSPI, at three budgets.
#
# Each data set is B / 20 episodes of random inputs. The gain learned from it is scored by its exact value, so
# medianAbsError is the median gap to the best value, -2.7494. Doing nothing leaves a gap of 0.0534.
#
# A small h shows too little of the input's effect to learn from; a large h learns the gain of a different problem.
# With the gain applied at every instant (target continuous), expect h* = 1/16 at B = 2500 and at 10000, where 1/32
# nearly ties. At B = 1000, 1/8 is a little better than 1/16: 1.6e-3 against 1.9e-3.
# With each input held for h (target hold), h* is 1/32, 1/32 and 1/64.
name: resolution-fig08
study: lq-control
seed: 1
replications: 1000 # the paper takes the median of 50

# The motor is the default system. Replace all four matrices to control another, with any number of inputs.
parameters:
  drift: [[-10, 1], [-0.002, -2]]
  inputMatrix: [[0], [2]]
  Q: [[1, 0], [0, 1]] # the cost of the state
  R: [[10]] # the cost of the input
  gamma: 0.9
  episodeLength: 20

grid:
  B: [1000, 2500, 10000] # transitions
  h: { powersOf: 2, from: -7, to: 2 }

estimators:
  - lspi: { iterations: 10 }

chart: { table: results, x: h, y: medianAbsError, color: B, facet: target, title: The gap left by LSPI }
