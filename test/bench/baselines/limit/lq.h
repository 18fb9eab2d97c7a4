// The sums behind LSTD and Monte Carlo, for eight replications at once: one in each lane of two vectors.
#pragma once
#include "random.h"

enum { BUDGET = 16384, LANES = 8 };
static const double DECAY = 0.99, NOISE = 0.1, C = 0.5, G = 0.9999, H = 0.01;

// Adds to the results, and gives the number of transitions. `steps` is a power of 2, at most BUDGET.
static long lq(Stream stream, int steps, double results[3]) {
  static __m256d normals[NORMALS / 4];
  const __m256d zero = {0};
  __m256d a[2] = {0}, b[2] = {0}, discounted[2] = {0}, x[2] = {0}, weight = zero + 1;
  int stretch = steps < NORMALS / LANES ? steps : NORMALS / LANES;
  for (int done = 0; done < BUDGET;) {
    fill_normals(&stream, (double *)normals);
    for (const __m256d *normal = normals; normal < normals + NORMALS / 4; done += stretch) {
      if ((done & (steps - 1)) == 0) {
        x[0] = x[1] = zero;
        weight = zero + 1;
      }
      for (int k = 0; k < stretch; k++, weight *= G) {
        for (int j = 0; j < 2; j++) {
          __m256d q = x[j] * x[j], phi = q + C;
          x[j] = _mm256_fmadd_pd(x[j], zero + DECAY, NOISE * *normal++);
          b[j] += phi * q;
          a[j] += phi * (G * (x[j] * x[j] + C) - phi);
          discounted[j] += weight * q;
        }
      }
    }
  }
  __m256d sums[3] = {a[0] + a[1], -H * (b[0] + b[1]), -H * steps / BUDGET * (discounted[0] + discounted[1])};
  for (int i = 0; i < 3; i++) results[i] += sums[i][0] + sums[i][1] + sums[i][2] + sums[i][3];
  return LANES * BUDGET;
}
