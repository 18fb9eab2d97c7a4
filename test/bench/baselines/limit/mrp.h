// TD and Monte Carlo at the first state of a random layered process. The vector code takes WIDTH to be 5.
#pragma once
#include <stdlib.h>
#include <string.h>

#include "random.h"

enum { WIDTH = 5, EDGES = WIDTH * WIDTH, LAYERS = 119, TRAJECTORIES = 2000 };

// Cumulative chances as signed words, by layer, successor and state.
static int32_t cumulative[LAYERS][WIDTH - 1][8];
static double mean_rewards[LAYERS][EDGES];
// The tallies of one replication.
static int32_t counts[LAYERS][EDGES];
static double rewards[LAYERS][WIDTH];

static void draw_process(void) {
  for (int layer = 0; layer < LAYERS; layer++) {
    for (int s = 0; s < WIDTH; s++) {
      double sums[WIDTH], total = 0;
      for (int j = 0; j < WIDTH; j++) {
        sums[j] = total += drand48();
        mean_rewards[layer][s * WIDTH + j] = 2 * drand48() - 1;
      }
      for (int j = 0; j < WIDTH - 1; j++) cumulative[layer][j][s] = sums[j] / total * 0x1p32 - 0x1p31;
    }
  }
}

// Adds both estimates to the results, clears the tallies, and gives the number of transitions.
static long estimate(const double returns[WIDTH], double results[2]) {
  double td[LAYERS + 1][WIDTH] = {0};
  int visits = 0;
  for (int layer = LAYERS - 1; layer >= 0; layer--) {
    for (int s = WIDTH - 1; s >= 0; s--) {
      double total = rewards[layer][s];
      visits = 0;
      for (int j = 0; j < WIDTH; j++) {
        total += counts[layer][s * WIDTH + j] * td[layer + 1][j];
        visits += counts[layer][s * WIDTH + j];
      }
      td[layer][s] = visits ? total / visits : 0;
    }
  }
  results[0] += td[0][0];
  results[1] += returns[0] / visits;
  memset(counts, 0, sizeof counts);
  memset(rewards, 0, sizeof rewards);
  return LAYERS * TRAJECTORIES;
}

static inline i32x8 load(const void *at) { return (i32x8)_mm256_loadu_si256(at); }

// Follows every trajectory. One 64-bit addition tallies a transition's count and noise, by start and edge.
static long mrp_paths(Stream stream, double results[2]) {
  enum { COUNT_SHIFT = 44 };
  static i32x8 start_slots[TRAJECTORIES / 8], states[TRAJECTORIES / 8];
  static uint32_t slots[TRAJECTORIES], noises[TRAJECTORIES];
  double returns[WIDTH] = {0};
  for (int i = 0; i < TRAJECTORIES / 8; i++) {
    states[i] = (i32x8)(((u32x8)next_bits(&stream) >> 3) * WIDTH >> 29);
    start_slots[i] = states[i] * EDGES;
  }
  for (int layer = 0; layer < LAYERS; layer++) {
    for (int i = 0; i < TRAJECTORIES / 8; i++) {
      i32x8 words = (i32x8)next_bits(&stream), successors = (i32x8){0} + (WIDTH - 1);
      for (int j = 0; j < WIDTH - 1; j++)
        successors += (i32x8)_mm256_permutevar8x32_epi32((__m256i)load(cumulative[layer][j]), (__m256i)states[i]) > words;
      _mm256_storeu_si256((void *)(slots + 8 * i), (__m256i)(start_slots[i] + states[i] * WIDTH + successors));
      _mm256_storeu_si256((void *)(noises + 8 * i), (__m256i)next_bits(&stream));
      states[i] = successors;
    }
    uint64_t tallies[WIDTH * EDGES] = {0};
#pragma GCC unroll 8
    for (int i = 0; i < TRAJECTORIES; i++) tallies[slots[i]] += (1ull << COUNT_SHIFT) + noises[i];
    for (int start = 0; start < WIDTH; start++) {
      for (int edge = 0; edge < EDGES; edge++) {
        int64_t tally = tallies[start * EDGES + edge], count = tally >> COUNT_SHIFT;
        double reward = count * (mean_rewards[layer][edge] - 1) + (tally - (count << COUNT_SHIFT)) * 0x1p-31;
        counts[layer][edge] += count;
        rewards[layer][edge / WIDTH] += reward;
        returns[start] += reward;
      }
    }
  }
  return estimate(returns, results);
}

// Keeps only how many trajectories share a start and a state. Each transition still draws its successor and reward.
static long mrp_counts(Stream stream, double results[2]) {
  static uint32_t words[2 * TRAJECTORIES + 8];
  const i32x8 lanes = {0, 1, 2, 3, 4, 5, 6, 7};
  int groups[WIDTH][WIDTH] = {0};
  double returns[WIDTH] = {0};
  fill_bits(&stream, words, TRAJECTORIES);
  for (int i = 0; i < TRAJECTORIES; i++) {
    int start = (uint64_t)words[i] * WIDTH >> 32;
    groups[start][start]++;
  }
  for (int layer = 0; layer < LAYERS; layer++) {
    int moved[WIDTH][WIDTH] = {0};
    const uint32_t *word = words;
    fill_bits(&stream, words, 2 * TRAJECTORIES);
    for (int s = 0; s < WIDTH; s++) {
      for (int start = 0; start < WIDTH; start++) {
        int size = groups[start][s];
        i32x8 below[WIDTH - 1] = {0}, noises = {0}, in_tail = lanes < (size & 7);
        for (const uint32_t *end = word + (size & ~7); word < end; word += 8) {
          for (int j = 0; j < WIDTH - 1; j++) below[j] -= cumulative[layer][j][s] > load(word);
          noises += load(word + TRAJECTORIES) >> 11;
        }
        for (int j = 0; j < WIDTH - 1; j++) below[j] -= in_tail & (cumulative[layer][j][s] > load(word));
        noises += in_tail & load(word + TRAJECTORIES) >> 11;
        word += size & 7;

        i32x8 half = (i32x8)_mm256_hadd_epi32(_mm256_hadd_epi32((__m256i)below[0], (__m256i)below[1]),
                                              _mm256_hadd_epi32((__m256i)below[2], (__m256i)below[3]));
        int bounds[WIDTH + 1] = {0, half[0] + half[4], half[1] + half[5], half[2] + half[6], half[3] + half[7], size};
        int noise = 0;
        for (int i = 0; i < 8; i++) noise += noises[i];
        double reward = (noise + 0.5 * size) * 0x1p-20;
        for (int j = 0; j < WIDTH; j++) {
          int count = bounds[j + 1] - bounds[j];
          moved[start][j] += count;
          counts[layer][s * WIDTH + j] += count;
          reward += count * mean_rewards[layer][s * WIDTH + j];
        }
        rewards[layer][s] += reward;
        returns[start] += reward;
      }
    }
    memcpy(groups, moved, sizeof groups);
  }
  return estimate(returns, results);
}
