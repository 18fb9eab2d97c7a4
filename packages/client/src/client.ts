import { HstarError } from "@hstar/study";
import { type ClientOptions, Transport } from "./transport.ts";
import {
  isFinished,
  type Page,
  type Row,
  type StudyListing,
  type Sweep,
  type SweepSummary,
  type Table,
  type TableName,
  type TableQuery,
} from "./types.ts";
import { decodeRow } from "./wire.ts";

export interface SubmitOptions {
  /** Overrides the file's. */
  readonly seed?: number;
  /** Overrides the file's. */
  readonly replications?: number;
  /** Submissions with one key make one sweep. The default is a fresh key. */
  readonly idempotencyKey?: string;
}

export interface WatchOptions {
  readonly signal?: AbortSignal;
  /** Called with the first summary after each lost connection, before it is yielded. */
  readonly onReconnect?: (summary: SweepSummary) => void | Promise<void>;
}

export interface PageQuery extends TableQuery {
  readonly after?: string | null;
  /** At most 10,000. */
  readonly limit?: number;
}

interface Listing<T> {
  readonly rows: readonly T[];
  readonly next: string | null;
}

const TABLE_PAGE_ROWS = 5000;

/** hstar's HTTP API. A `ref` is a sweep's id, a unique prefix of one, a name (its newest sweep) or `latest`. */
export class HstarClient {
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    this.#transport = new Transport(options);
  }

  /** Takes a sweep file's text, YAML or JSON, or the same as an object. */
  async submit(file: string | object, options: SubmitOptions = {}): Promise<Sweep> {
    const { seed, replications, idempotencyKey = randomKey() } = options;
    const isText = typeof file === "string";
    return this.#transport.json({
      method: "POST",
      path: "/v1/sweeps",
      query: { seed, replications },
      headers: { "Content-Type": isText ? "application/yaml" : "application/json", "Idempotency-Key": idempotencyKey },
      body: isText ? file : JSON.stringify(file),
    });
  }

  async sweep(ref: string): Promise<Sweep> {
    return this.#transport.json({ path: sweepPath(ref) });
  }

  /** Newest first. */
  async *sweeps(): AsyncGenerator<SweepSummary> {
    let after: string | null = null;
    do {
      const page: Listing<SweepSummary> = await this.#transport.json({ path: "/v1/sweeps", query: { after } });
      yield* page.rows;
      after = page.next;
    } while (after !== null);
  }

  async cancel(ref: string): Promise<Sweep> {
    return this.#transport.json({ method: "POST", path: `${sweepPath(ref)}/cancel` });
  }

  async resume(ref: string): Promise<Sweep> {
    return this.#transport.json({ method: "POST", path: `${sweepPath(ref)}/resume` });
  }

  /** The sweep as it changes, ending with the finished one. Rides out a restart of the server. */
  async *watch(ref: string, { signal, onReconnect }: WatchOptions = {}): AsyncGenerator<SweepSummary> {
    // After a reconnection, a name or `latest` could mean another sweep.
    let id: string | undefined;
    for (let failures = 0; ; failures++) {
      try {
        const path = `${sweepPath(id ?? ref)}/events`;
        for await (const summary of this.#transport.events<SweepSummary>({ path, signal })) {
          id = summary.id;
          if (failures > 0) await onReconnect?.(summary);
          failures = 0;
          yield summary;
          if (isFinished(summary)) return;
        }
      } catch (error) {
        await this.#transport.recover(error, { failures, patient: id !== undefined, signal });
      }
    }
  }

  async page(ref: string, table: TableName, query: PageQuery = {}): Promise<Page> {
    const { where, columns, sort, after, limit } = query;
    const page = await this.#transport.json<Page>({
      path: `${sweepPath(ref)}/${table}`,
      query: { where, columns: columns?.join(","), sort: sort?.join(","), after, limit },
    });
    return { ...page, rows: page.rows.map((row) => decodeRow(row, page.columns)) };
  }

  /** Pages after the first are fetched as they are read. */
  async table(ref: string, table: TableName, query: TableQuery = {}): Promise<Table> {
    // Between two pages, a name or `latest` could come to mean another sweep.
    const { id } = await this.sweep(ref);
    const read = (after: string | null): Promise<Page> =>
      this.page(id, table, { ...query, after, limit: TABLE_PAGE_ROWS });
    const first = await read(null);
    async function* pages(): AsyncGenerator<readonly Row[]> {
      let page = first;
      yield page.rows;
      while (page.next !== null) {
        page = await read(page.next);
        yield page.rows;
      }
    }
    return { columns: first.columns, pages: { [Symbol.asyncIterator]: pages } };
  }

  async studies(): Promise<readonly StudyListing[]> {
    return (await this.#transport.json<Listing<StudyListing>>({ path: "/v1/studies" })).rows;
  }
}

function sweepPath(ref: string): string {
  // However they are escaped, a URL reads these as another route.
  if (ref === "" || ref === "." || ref === "..") {
    throw new HstarError({
      code: "sweep_not_found",
      message: `"${ref}" does not name a sweep.`,
      remedy: "Give an id, a unique prefix of one, a name or `latest`.",
      status: 404,
    });
  }
  return `/v1/sweeps/${encodeURIComponent(ref)}`;
}

/** Not `crypto.randomUUID`, which browsers withhold from pages served over plain HTTP. */
function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
