import values from "./markov-reward.reference.json" with { type: "json" };

/** Explicit processes and logs, with values from dense linear algebra and from listing every data set. */
export const reference = values;
