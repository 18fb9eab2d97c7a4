"""Vectorised NumPy versions of the kernels, as a yardstick for their speed.

Usage: numpy_baseline.py lq [N] | mrp

Prints one JSON line, whose ns_per_transition is the least CPU time of several rounds.
"""

import json
import os
import sys
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Read when NumPy loads.

import numpy as np

ROUNDS = 7
TRANSITIONS_PER_ROUND = 3_000_000


def stream(replication):
    """SFC64 is the fastest of NumPy's generators."""
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence([1, 0, replication])))


def make_lq(steps, budget=16384):
    """The sums behind LSTD and Monte Carlo, on trajectories of x' = decay x + noise xi from x = 0."""
    from scipy.signal import lfilter

    decay, noise, c, g, h = 0.99, 0.1, 0.5, 0.9999, 0.01
    trajectories = budget // steps
    discounts = g ** np.arange(steps)

    def by_step(generator):
        x = generator.standard_normal((steps, trajectories))
        x *= noise
        for k in range(1, steps):
            x[k] += decay * x[k - 1]
        q_next = np.square(x, out=x)
        q = np.zeros_like(q_next)
        q[1:] = q_next[:-1]
        return q.ravel(), q_next.ravel(), (discounts @ q).sum()

    def by_filter(generator):
        x = lfilter([noise], [1.0, -decay], generator.standard_normal((trajectories, steps)), axis=1)
        q_next = np.square(x, out=x)
        q = np.zeros_like(q_next)
        q[:, 1:] = q_next[:, :-1]
        return q.ravel(), q_next.ravel(), (q @ discounts).sum()

    # A Python loop over time beats the filter only while trajectories are short.
    squares = by_step if steps <= 32 else by_filter

    def replicate(replication):
        q, phi_next, discounted = squares(stream(replication))
        phi = q + c
        phi_next += c
        return g * (phi @ phi_next) - phi @ phi, -h * (phi @ q), -h * discounted / trajectories

    return replicate, steps * trajectories


def make_mrp(width=5, layers=119, trajectories=2000):
    """TD and Monte Carlo at the first state of a random layered process."""
    generator = np.random.default_rng(0)
    probabilities = generator.random((layers, width, width))
    probabilities /= probabilities.sum(axis=2, keepdims=True)
    cumulative = np.ascontiguousarray(probabilities.cumsum(axis=2).transpose(0, 2, 1))
    mean_rewards = generator.uniform(-1, 1, (layers, width * width))

    def replicate(replication):
        generator = stream(replication)
        start = state = generator.integers(width, size=trajectories)
        counts = np.empty((layers, width * width))
        rewards = np.empty((layers, width))
        returns = np.zeros(trajectories)
        for layer in range(layers):
            passed = generator.random(trajectories) >= cumulative[layer, :-1].take(state, axis=1)
            successor = passed.sum(axis=0, dtype=np.int8).astype(np.intp)
            edge = state * width + successor
            reward = mean_rewards[layer].take(edge) + generator.uniform(-1, 1, trajectories)
            counts[layer] = np.bincount(edge, minlength=width * width)
            rewards[layer] = np.bincount(state, reward, width)
            returns += reward
            state = successor
        counts = counts.reshape(layers, width, width)
        visits = np.maximum(counts.sum(axis=2), 1)
        td = np.zeros(width)
        for layer in reversed(range(layers)):
            td = (rewards[layer] + counts[layer] @ td) / visits[layer]
        return td[0], (np.bincount(start, returns, width) / visits[0])[0]

    return replicate, layers * trajectories


def least_ns_per_transition(replicate, transitions):
    replications = max(1, TRANSITIONS_PER_ROUND // transitions)
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        for replication in range(replications):
            replicate(replication)
        times.append(time.process_time() - start)
    return min(times) * 1e9 / (replications * transitions)


def main(workload="", steps="256"):
    if workload not in ("lq", "mrp"):
        sys.exit(__doc__)
    replicate, transitions = make_lq(int(steps)) if workload == "lq" else make_mrp()
    print(json.dumps({"ns_per_transition": least_ns_per_transition(replicate, transitions)}))


if __name__ == "__main__":
    main(*sys.argv[1:3])
