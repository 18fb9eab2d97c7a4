import { Random as Source, type StreamKey } from "@hstar/numerics";

/** The random stream of one replication. Its numbers are the same whether drawn singly or in fills, which are faster. */
export interface Random {
  /** Standard normal. */
  normal(): number;
  /** Uniform between 0 and 1, and never either. */
  uniform(): number;
  /** One of 0 to n − 1, for n up to 2³². */
  integer(n: number): number;
  /** Fills the array with standard normals, and returns it. */
  fillNormal<Out extends Float64Array>(out: Out): Out;
  /** Fills the array with uniforms, and returns it. */
  fillUniform<Out extends Float64Array>(out: Out): Out;
}

/** Any other typed array would round the draws in silence. */
function doubles(out: Float64Array): Float64Array {
  if (out instanceof Float64Array) return out;
  throw new TypeError("A fill takes a Float64Array, as in random.fillNormal(new Float64Array(n)).");
}

class Stream implements Random {
  readonly #source: Source;

  constructor(source: Source) {
    this.#source = source;
  }

  normal(): number {
    return this.#source.normal();
  }

  uniform(): number {
    return this.#source.uniform();
  }

  integer(n: number): number {
    return this.#source.integer(n);
  }

  fillNormal<Out extends Float64Array>(out: Out): Out {
    this.#source.fillNormal(doubles(out));
    return out;
  }

  fillUniform<Out extends Float64Array>(out: Out): Out {
    this.#source.fillUniform(doubles(out));
    return out;
  }
}

/** Gives the stream of any replication of a key, at its start. A study cannot move it to another. */
export function streamsOf(key: StreamKey): (replication: number) => Random {
  const source = new Source(key);
  const stream = new Stream(source);
  return (replication) => {
    source.reset(replication);
    return stream;
  };
}
