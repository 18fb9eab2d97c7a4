import type { Field, Manifest } from "@hstar/study";
import { GAMMA, SIGMA } from "../td/fields.ts";

export const SYSTEM = {
  drift: {
    type: "structure",
    default: [
      [-10, 1],
      [-0.002, -2],
    ],
    description: "The stable matrix D. It, inputMatrix, Q and R each default to those of a DC motor.",
  },
  inputMatrix: {
    type: "structure",
    default: [[0], [2]],
    description: "The matrix G, with a row for each state variable and a column for each input.",
  },
  Q: {
    type: "structure",
    default: [
      [1, 0],
      [0, 1],
    ],
    description: "The cost of the state: symmetric and positive semidefinite.",
  },
  R: { type: "structure", default: [[10]], description: "The cost of the input: symmetric and positive definite." },
  sigma: SIGMA,
  gamma: GAMMA,
} satisfies Record<string, Field>;

export const INTERVAL: Field = {
  type: "number",
  above: 0,
  description: "The sampling interval, for which each input is held.",
};

export const TARGETS = ["continuous", "hold"] as const;

export const manifest: Manifest = {
  name: "lq-control",
  description: "A gain u = K x for dx = (D x + G u) dt + sigma dw, learned from samples and scored by its exact value.",
  version: 1,
  theoryVersion: 1,
  parameters: {
    ...SYSTEM,
    h: INTERVAL,
    B: { type: "integer", min: 1, description: "The budget: how many transitions a data set may hold." },
    episodeLength: { type: "integer", min: 1, default: 20, description: "The transitions in an episode." },
  },
  estimators: {
    lspi: {
      description: "Least-squares policy iteration from K = 0, on one data set of random inputs.",
      version: 1,
      options: { iterations: { type: "integer", min: 0, default: 10, description: "The number of policy steps." } },
    },
  },
  targets: TARGETS,
  derived: [{ name: "episodes", type: "integer", description: "B/episodeLength, rounded down." }],
  columns: [],
  optimize: { over: "h", spellings: ["h"], by: "medianAbsError" },
};
