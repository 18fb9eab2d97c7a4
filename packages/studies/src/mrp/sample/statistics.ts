/** All that batch TD and first-visit Monte Carlo need of one data set. */
export interface Statistics {
  /** How often each transition was taken. */
  readonly counts: Float64Array;
  /** The total reward earned on leaving each state. */
  readonly rewards: Float64Array;
  /** How many trajectories contain each watched state, by its position among them. */
  readonly visitors: Float64Array;
  /** The total of those trajectories' returns from their first visit, in the same order. */
  readonly returns: Float64Array;
}
