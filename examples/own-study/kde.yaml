# The best bandwidth of a kernel density estimate, which shrinks about as n^(-1/5).
#
# The study is in kde.ts: hstar run kde.yaml --study kde.ts
name: kde
study: kde
replications: 2000

grid:
  n: [50, 200, 800]

estimators:
  - gaussian: { h: { from: 0.05, to: 1.6, count: 11, scale: log } }
  - box: { h: { from: 0.05, to: 1.6, count: 11, scale: log } }

optimize: { over: h }
