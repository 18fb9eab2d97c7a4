# Figure 5: five lanes that meet early, late or never.
#
# TD's MSE over Monte Carlo's follows the pooling coefficient. With the lanes meeting at layers 2, 10 and 20, expect
# 0.242, 0.579 and 1 for a value, and 0.053, 0.474 and 1 for the advantage. At 20 they never meet, and the two
# estimates are the same.
# Our choice: W. The replications are the paper's.
name: benefits-fig05
study: mrp
replications: 1000

parameters: { family: meeting, W: 5, T: 20, trajectories: 200 }

grid:
  meetingLayer: { from: 2, to: 20, step: 1 }

estimators: [td, monte-carlo]
baseline: monte-carlo

chart: { where: estimator=td, x: meetingLayer, y: mseRatio, color: target, title: Later meetings pool less }
