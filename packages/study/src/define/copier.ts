import { kindOf } from "./answers.ts";

const DEEPEST = 100;

type TypedArray = Float64Array;

function uncopyable(what: string): Error {
  return new Error(
    `The data set from simulate holds ${what}, which cannot be copied for each estimator. ` +
      "Make it of numbers, text, typed arrays, arrays, plain objects, maps and sets.",
  );
}

/**
 * Copies data sets, so that no estimator sees what another did to one; a typed array cannot be frozen.
 * A copy lasts until the next is made, which takes over its typed arrays: allocating them costs more than filling them.
 */
export class Copier {
  readonly #arrays: TypedArray[] = [];
  #used = 0;

  copy(data: unknown): unknown {
    this.#used = 0;
    return this.#value(data, 0);
  }

  #value(value: unknown, depth: number): unknown {
    if (typeof value === "function") throw uncopyable("a function");
    if (typeof value !== "object" || value === null) return value;
    if (depth > DEEPEST) throw uncopyable(`itself, or more than ${DEEPEST} levels`);
    if (Array.isArray(value)) {
      const copy = value.slice();
      for (let i = 0; i < copy.length; i++) if (typeof copy[i] !== "number") copy[i] = this.#value(copy[i], depth + 1);
      return copy;
    }
    const prototype = Object.getPrototypeOf(value);
    if (prototype === Object.prototype || prototype === null) {
      const copy: Record<string, unknown> = { ...value };
      for (const key in copy) if (typeof copy[key] !== "number") copy[key] = this.#value(copy[key], depth + 1);
      return copy;
    }
    if (ArrayBuffer.isView(value) && "length" in value) return this.#typedArray(value as TypedArray);
    if (prototype === Map.prototype) return new Map(this.#value([...(value as Map<unknown, unknown>)], depth) as []);
    if (prototype === Set.prototype) return new Set(this.#value([...(value as Set<unknown>)], depth) as []);
    throw uncopyable(kindOf(value));
  }

  #typedArray(array: TypedArray): TypedArray {
    let copy = this.#arrays[this.#used];
    if (copy?.constructor === array.constructor && copy.length === array.length) copy.set(array);
    // Not the array's own slice: a Buffer's shares its memory.
    else copy = Float64Array.prototype.slice.call(array);
    this.#arrays[this.#used++] = copy;
    return copy;
  }
}
