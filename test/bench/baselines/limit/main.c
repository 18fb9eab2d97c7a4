// About the least time in which this CPU can do the work: native, fixed in shape, and with bits that are not portable.
// races/peers.ts compiles it, and describes the exchange.
#if !defined(__AVX2__) || !defined(__FMA__)
#error "this CPU lacks AVX2 or FMA"
#endif

#include <stdio.h>
#include <time.h>

#include "lq.h"
#include "mrp.h"

enum { ROUNDS = 4, TRANSITIONS_PER_ROUND = 5000000 };

// Visible outside, so that the compiler must work them out.
double results[3];

static double round_ns(const char *work) {
  static uint64_t replication;
  int steps = 0, is_lq = sscanf(work, "lq %d", &steps) == 1, is_paths = !strcmp(work, "paths\n");
  long done = 0;
  clock_t start = clock();
  while (done < TRANSITIONS_PER_ROUND) {
    Stream stream = stream_of(replication++);
    done += is_lq ? lq(stream, steps, results) : is_paths ? mrp_paths(stream, results) : mrp_counts(stream, results);
  }
  return (clock() - start) * 1e9 / CLOCKS_PER_SEC / done;
}

int main(void) {
  draw_process();
  for (char work[32]; fgets(work, sizeof work, stdin); fflush(stdout)) {
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) least = fmin(least, round_ns(work));
    printf("%f\n", least);
  }
}
