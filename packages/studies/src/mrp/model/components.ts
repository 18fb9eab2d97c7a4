/** The edges from s lead to `to[first[s]]` up to `to[first[s + 1] - 1]`. The end, `first.length - 1`, has none. */
export interface Graph {
  readonly first: Int32Array;
  readonly to: Int32Array;
}

interface Components {
  /** The states that the roots reach, with each component a range and no edge leading to an earlier one. */
  readonly order: Int32Array;
  /** Component c is `order[bounds[c]]` to `order[bounds[c + 1] - 1]`. */
  readonly bounds: Int32Array;
}

/**
 * Strongly connected components in linear time, on a stack of its own since a path may hold every state.
 * Tarjan (1972), SIAM J. Comput. 1, 146.
 */
export function componentsOf({ first, to }: Graph, roots: Iterable<number>): Components {
  const size = first.length - 1;
  const placed = size + 1;
  /** When each state was first seen, from 1; `placed` once its component is known. */
  const seen = new Int32Array(size + 1);
  seen[size] = placed;
  const low = new Int32Array(size);
  const nextEdge = first.slice();
  const path: number[] = [];
  const open: number[] = [];
  const order = new Int32Array(size);
  const bounds = [size];
  let free = size;
  let clock = 0;

  const enter = (s: number): void => {
    seen[s] = ++clock;
    low[s] = clock;
    path.push(s);
    open.push(s);
  };

  for (const root of roots) {
    if (seen[root] === 0) enter(root);
    while (path.length > 0) {
      const s = path[path.length - 1];
      if (nextEdge[s] < first[s + 1]) {
        const x = to[nextEdge[s]++];
        if (seen[x] === 0) enter(x);
        else low[s] = Math.min(low[s], seen[x]);
        continue;
      }
      path.pop();
      if (low[s] < seen[s]) {
        const parent = path[path.length - 1];
        low[parent] = Math.min(low[parent], low[s]);
        continue;
      }
      while (seen[s] !== placed) {
        const member = open.pop() as number;
        seen[member] = placed;
        order[--free] = member;
      }
      bounds.push(free);
    }
  }
  return { order: order.subarray(free), bounds: Int32Array.from(bounds.reverse(), (bound) => bound - free) };
}
