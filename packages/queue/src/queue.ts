/** A job is only a pointer to a task in the database, so losing or repeating one does no harm. */
export interface Job {
  readonly sweep: string;
  readonly task: string;
}

export interface NewJob extends Job {
  /** Goes ahead of all jobs that are not. */
  readonly urgent: boolean;
}

export type JobHandler = (job: Job) => Promise<void>;

export interface Consumer {
  /** Changes how many jobs it may hold. Those in hand run on. */
  limit(concurrency: number): void;
  /** Leaves jobs to other consumers until `resume`. Those in hand run on. */
  pause(): Promise<void>;
  resume(): Promise<void>;
  /** Takes no more jobs, and resolves when those in hand have returned. */
  close(): Promise<void>;
}

/** One queue for each study fingerprint. A job is forgotten when its handler returns or throws. */
export interface JobQueue {
  /** A job that is waiting or running is not added again. */
  add(fingerprint: string, jobs: readonly NewJob[]): Promise<void>;
  consume(fingerprint: string, concurrency: number, handle: JobHandler): Consumer;
  isReachable(): Promise<boolean>;
  close(): Promise<void>;
}
