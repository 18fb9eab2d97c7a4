export interface GuardSettings {
  /** Host names that clients and pages may use beside the server's own, such as a proxy's. */
  readonly allowedHosts: readonly string[];
  /** How many proxies in front of the server add to X-Forwarded-For. */
  readonly proxies: number;
  /** This and the next two are for each client address. */
  readonly requestsPerMinute: number;
  readonly submissionsPerMinute: number;
  readonly wrongTokensPerMinute: number;
  readonly eventStreams: number;
}
