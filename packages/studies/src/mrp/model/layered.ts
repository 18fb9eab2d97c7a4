import { Random, streamKey } from "@hstar/numerics";
import { Draft, END } from "./draft.ts";
import { type Family, firstLayer, isInLayers, UNIT_NOISE } from "./family.ts";

type Layers = Readonly<Record<"W" | "T" | "instance", number>>;

/**
 * T − 1 layers of W states, each leading to all of the next layer and, with chance `back`, to one state of its own or
 * an earlier layer. Every state draws from a stream of its own, so the early layers stay the same as T grows.
 */
function draftLayers({ W, T, instance }: Layers, back: number): Draft {
  const draft = new Draft();
  const random = new Random(streamKey(instance, "mrp", W, "layers"));
  const moveTo = (x: number): Draft => draft.move(x, random.uniform(), 2 * random.uniform() - 1, UNIT_NOISE);
  for (let t = 1; t < T; t++) {
    for (let i = 1; i <= W; i++) {
      random.reset((t - 1) * W + i);
      draft.state(`s${t}_${i}`, t === 1 ? 1 : 0);
      if (t === T - 1) moveTo(END);
      else {
        for (let j = 0; j < W; j++) moveTo(t * W + j);
        if (random.uniform() < back) moveTo(random.integer(t * W));
      }
    }
  }
  return draft;
}

/**
 * If each step led back with the mean chance q = p/(W + 1), the steps from layer t to the next would be
 * τ(t) = 1 + q·Σ τ(k)·k/t over k ≤ t. Their sum grows exponentially with q·T.
 */
function typicalSteps({ W, T }: Layers, p: number): number {
  const q = p / (W + 1);
  let steps = 1;
  let earlier = 0;
  for (let t = 1; t < T - 1; t++) {
    const tau = (1 + (q * earlier) / t) / (1 - q);
    earlier += t * tau;
    steps += tau;
  }
  return steps;
}

export const layered: Family<Layers> = {
  parameters: { W: null, T: null, instance: 1 },
  starts: firstLayer,
  has: ({ W, T }, name) => isInLayers(name, T - 1, W),
  outline: ({ W, T }) => ({ states: W * (T - 1), transitions: W * W * (T - 2) + W, steps: T - 1 }),
  draft: (layers) => draftLayers(layers, 0),
};

export const cyclic: Family<Layers & Readonly<{ p: number }>> = {
  parameters: { ...layered.parameters, p: null },
  starts: firstLayer,
  has: layered.has,
  outline({ p, ...layers }) {
    const { states, transitions } = layered.outline(layers);
    return {
      states,
      transitions: transitions + Math.round(p * (states - layers.W)),
      typicalSteps: () => typicalSteps(layers, p),
    };
  },
  draft: ({ p, ...layers }) => draftLayers(layers, p),
};
