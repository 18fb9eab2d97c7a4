/** Where a value stands in a sweep file, such as `["grid", "h", 2]`. */
export type Path = readonly (string | number)[];

/** An error as plain data, which can cross a thread or a socket. */
export interface Problem {
  /** For programs; snake_case and stable. */
  readonly code: string;
  /** What happened, with the values. */
  readonly message: string;
  /** What to do next. */
  readonly remedy: string;
  /** The HTTP status it maps to. The default, 422, and all others below 500 mean bad input. */
  readonly status?: number;
  readonly path?: Path;
  readonly line?: number;
}

/** An error that a user can act on. It is shown without a stack trace. */
export class HstarError extends Error {
  override readonly name: string = "HstarError";
  readonly problem: Problem;

  constructor(problem: Problem, options?: ErrorOptions) {
    super(problem.message, options);
    this.problem = problem;
  }

  get code(): string {
    return this.problem.code;
  }

  get remedy(): string {
    return this.problem.remedy;
  }

  get status(): number {
    return this.problem.status ?? 422;
  }
}

/** Goes by name, because a user's study may bring its own copy of the class. */
export function isHstarError(error: unknown): error is HstarError {
  return error instanceof Error && error.name === "HstarError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
