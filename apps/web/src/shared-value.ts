import { useLayoutEffect, useState } from "preact/hooks";

/** State that lives outside any component. */
export class SharedValue<T> {
  #value: T;
  readonly #listeners = new Set<(value: T) => void>();

  constructor(value: T) {
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  set(value: T): void {
    this.#value = value;
    for (const listener of this.#listeners) listener(value);
  }

  /** Returns the function that unsubscribes. */
  subscribe(listener: (value: T) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export function useShared<T>(shared: SharedValue<T>): T {
  const [, redraw] = useState(shared.value);
  useLayoutEffect(() => {
    redraw(shared.value);
    return shared.subscribe(redraw);
  }, [shared]);
  return shared.value;
}
