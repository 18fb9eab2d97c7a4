import type { Layout, Provenance } from "@hstar/client";
import type { Column } from "@hstar/study";
import type { Adaptive, Limits, Scaling } from "@hstar/sweep";

/** What is known of a sweep at submission and never changes. With it, results open where the study is not loaded. */
export interface Description {
  readonly layout: Layout;
  readonly columns: Readonly<Record<"identity" | "results" | "optimum", readonly Column[]>>;
  readonly cellCount: number;
  readonly rowsPerCell: number;
  /** The baseline's position among the variants. */
  readonly baseline: number | null;
  /** Of each cell; if `adaptive`, the most. */
  readonly replications: number;
  /** `most` is the sum over the cells, were all to reach their limit. */
  readonly adaptive: (Adaptive & { readonly most: number }) | null;
  /** The most rows that the optimum table can have. */
  readonly groups: number;
  /** Null if the optimum table has no slopes. */
  readonly scaling: Scaling | null;
  /** The plan's estimate. */
  readonly cpuSeconds: number;
  /** Those it was accepted under, so that every worker resolves its cells alike. */
  readonly limits: Limits;
  readonly versions: Pick<Provenance, "hstar" | "node" | "studyVersion" | "theoryVersion" | "estimatorVersions">;
}

/** The unchanging part of a stored sweep. Its rows are filed under `number`. */
export interface SweepDefinition {
  readonly id: string;
  readonly number: number;
  readonly spec: string;
  readonly fingerprint: string;
  readonly description: Description;
}
