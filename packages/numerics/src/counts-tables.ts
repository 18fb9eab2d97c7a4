/**
 * States 0 to size − 1 and their transitions, which end a walk by leading to `size`. No transition leads to an earlier
 * component, and every state has a route to the end.
 */
export interface Network {
  readonly size: number;
  readonly start: Float64Array;
  /** The transitions from s are `first[s]` to `first[s + 1] - 1`. */
  readonly first: Int32Array;
  readonly to: Int32Array;
  /** Always above 0. */
  readonly p: Float64Array;
  /** Of each transition's reward. */
  readonly mean: Float64Array;
  readonly variance: Float64Array;
  /** Component c is the states `components[c]` to `components[c + 1] - 1`. */
  readonly components: Int32Array;
}

/** A narrow state has at most this many transitions, and its walkers choose by a byte each. */
export const MOST_NARROW = 15;
/** Up to this many walkers of a narrow state move one at a time. */
export const MOST_SINGLY = 4;
/** From this many walkers for each transition, binomial draws are the quicker way to split a group. */
export const NARROW_CROWD = 128;
export const WIDE_CROWD = 4;

/** How to choose among one state's transitions, with an entry for each. */
export interface Choice {
  /**
   * A byte picks the first transition whose limit is above it. Each has a whole number of the 256 values, no more than
   * its share; those of a wide state have none.
   */
  readonly limits: Uint8Array;
  /** The walkers whose byte picks nothing make up the shares: a uniform picks the first entry above it. */
  readonly cumulative: Float64Array;
  /** The chance of a transition, given none of the earlier ones. Above ½ it is held as chance − 1, to keep its digits. */
  readonly chances: Float64Array;
}

export function choiceOf(p: Float64Array): Choice {
  const degree = p.length;
  const chances = new Float64Array(degree);
  let total = 0;
  for (let j = degree - 1; j >= 0; j--) {
    chances[j] = (p[j] <= total ? p[j] : -total) / (total + p[j]);
    total += p[j];
  }

  const limits = new Uint8Array(degree);
  const cumulative = new Float64Array(degree);
  let limit = 0;
  let rest = 0;
  for (let j = 0; j < degree; j++) {
    const share = (256 * p[j]) / total;
    const values = degree > MOST_NARROW ? 0 : Math.min(Math.floor(share), 255 - limit);
    limit += values;
    rest += share - values;
    limits[j] = limit;
    cumulative[j] = rest;
  }
  for (let j = 0; j < degree; j++) cumulative[j] /= rest;
  return { limits, cumulative, chances };
}

/**
 * The states by component, and within one by distance from the start. Most transitions then lead forward, so one pass
 * carries a walker far, and groups merge on the way.
 */
export function sweepOrder({ size, start, first, to, components }: Network): Int32Array {
  const found = new Int32Array(size + 1).fill(-1);
  const queue: number[] = [];
  for (let s = 0; s < size; s++) if (start[s] > 0) found[s] = queue.push(s);
  for (const s of queue) {
    for (let t = first[s]; t < first[s + 1]; t++)
      if (to[t] < size && found[to[t]] < 0) found[to[t]] = queue.push(to[t]);
  }
  const order = Int32Array.from({ length: size }, (_, s) => s);
  for (let c = 1; c < components.length; c++) {
    if (components[c] - components[c - 1] === 1) continue;
    order.subarray(components[c - 1], components[c]).sort((a, b) => found[a] - found[b]);
  }
  return order;
}
