const pending: (() => unknown)[] = [];

/** Runs `end` when the current test finishes or, if called outside a test (in beforeAll), when its file does. */
export function onFinish(end: () => unknown): void {
  pending.push(end);
}

/** Returns a function that ends, last first, everything registered from now on. Scopes nest but cannot interleave. */
export function openScope(): () => Promise<void> {
  const depth = pending.length;
  return async () => {
    const errors: unknown[] = [];
    for (const end of pending.splice(depth).reverse()) {
      try {
        await end();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw new AggregateError(errors, "Could not clean up.");
  };
}

/** Runs an action outside a test, and then ends whatever it registered. */
export function scoped<T>(action: () => Promise<T>): Promise<T> {
  const finish = openScope();
  return action().finally(finish);
}
