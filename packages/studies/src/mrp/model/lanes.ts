import { Draft, END } from "./draft.ts";
import { type Family, firstLayer, isInLayers, isNumbered, UNIT_NOISE } from "./family.ts";

type Numbers<Name extends string> = Readonly<Record<Name, number>>;

/** W lanes that join at the layer H, or never if H = T. */
export const meeting: Family<Numbers<"W" | "T" | "meetingLayer" | "rewardVariance">> = {
  parameters: { W: null, T: null, meetingLayer: null, rewardVariance: UNIT_NOISE },
  starts: firstLayer,
  has: ({ W, T, meetingLayer: H }, name) => isInLayers(name, H - 1, W) || isNumbered(name, "s", H, T - 1),
  outline({ W, T, meetingLayer: H }) {
    const states = W * (H - 1) + T - H;
    return { states, transitions: states, steps: T - 1 };
  },
  draft({ W, T, meetingLayer: H, rewardVariance }) {
    const draft = new Draft();
    const place = (t: number, i: number): number => {
      if (t === T) return END;
      return t < H ? W * (t - 1) + i - 1 : W * (H - 1) + t - H;
    };
    for (let t = 1; t < T; t++) {
      for (let i = 1; i <= (t < H ? W : 1); i++) {
        draft.state(t < H ? `s${t}_${i}` : `s${t}`, t === 1 ? 1 : 0).move(place(t + 1, i), 1, 0, rewardVariance);
      }
    }
    return draft;
  },
};

/** One lane, which the second start state joins a step late. */
export const offset: Family<Numbers<"m" | "rewardVariance">> = {
  parameters: { m: null, rewardVariance: UNIT_NOISE },
  starts: () => ["s1_1", "s1_2"],
  has: ({ m }, name) => ["s1_1", "s1_2", "detour"].includes(name) || isNumbered(name, "s", 2, m),
  outline: ({ m }) => ({ states: m + 2, transitions: m + 2, steps: m + 0.5 }),
  draft({ m, rewardVariance }) {
    const [detour, s2] = [2, 3];
    const draft = new Draft();
    draft.state("s1_1", 1).move(s2, 1, 0, rewardVariance);
    draft.state("s1_2", 1).move(detour, 1, 0, rewardVariance);
    draft.state("detour").move(s2, 1, 0, rewardVariance);
    for (let t = 2; t <= m; t++) draft.state(`s${t}`).move(t < m ? s2 + t - 1 : END, 1, 0, rewardVariance);
    return draft;
  },
};

/** The paths from a and b can always be made to touch early, yet they end in the long lanes u and v at unequal rates. */
export const fork: Family<Numbers<"len">> = {
  parameters: { len: null },
  starts: () => ["a", "b"],
  has: ({ len }, name) => /^[abxy]$/.test(name) || isNumbered(name, "u", 1, len) || isNumbered(name, "v", 1, len),
  outline: ({ len }) => ({ states: 2 * len + 4, transitions: 2 * len + 6, steps: len + 2 }),
  draft({ len }) {
    const [x, y, u1, v1] = [2, 3, 4, 4 + len];
    const draft = new Draft();
    draft.state("a", 1).move(x, 1, 0, 1).move(y, 1, 0, 1);
    draft.state("b", 1).move(x, 1, 0, 1);
    draft.state("x").move(u1, 1, 0, 1).move(v1, 1, 0, 1);
    draft.state("y").move(u1, 1, 0, 1);
    for (const [lane, head] of Object.entries({ u: u1, v: v1 })) {
      for (let i = 1; i <= len; i++) draft.state(`${lane}${i}`).move(i < len ? head + i : END, 1, 0, 1);
    }
    return draft;
  },
};

/** Sutton and Barto, Reinforcement Learning: An Introduction, Example 6.2. Ending on the right pays 1. */
export const randomWalk: Family<Numbers<"states">> = {
  parameters: { states: 5 },
  starts: ({ states }) => [`s${(states + 1) / 2}`],
  has: ({ states }, name) => isNumbered(name, "s", 1, states),
  outline: ({ states }) => ({ states, transitions: 2 * states }),
  draft({ states }) {
    const draft = new Draft();
    for (let s = 0; s < states; s++) {
      const isLast = s === states - 1;
      draft.state(`s${s + 1}`, 2 * s + 1 === states ? 1 : 0);
      draft.move(s === 0 ? END : s - 1, 1, 0, 0).move(isLast ? END : s + 1, 1, isLast ? 1 : 0, 0);
    }
    return draft;
  },
};
