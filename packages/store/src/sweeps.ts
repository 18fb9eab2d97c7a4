import { randomBytes } from "node:crypto";
import type { Failure, SweepState, SweepSummary } from "@hstar/client";
import { HstarError } from "@hstar/study";
import type { Prisma } from "../generated/prisma/client.ts";
import type { Database } from "./database.ts";
import type { Description, SweepDefinition } from "./definition.ts";
import { storable } from "./encoding.ts";
import { lockSweep } from "./sql.ts";
import { insertTasks, type NewTask } from "./tasks.ts";

export interface NewSweep {
  readonly name: string | null;
  readonly study: string;
  readonly spec: string;
  readonly fingerprint: string;
  readonly description: Description;
  readonly notes: readonly string[];
  readonly planned: number;
}

export type StoredSummary = Omit<SweepSummary, "waitingFor"> & { readonly notes: readonly string[] };

const UNFINISHED: SweepState[] = ["queued", "running"];
export const VISIBLE = { state: { not: "deleting" } };
const LISTED_FAILURES = 100;

function summaryOf(row: Prisma.SweepGetPayload<{ omit: { spec: true } }>): StoredSummary {
  const { versions, adaptive }: Description = JSON.parse(row.description);
  const counted = Number(row.total);
  return {
    id: row.id,
    name: row.name,
    study: row.study,
    state: row.state as SweepState,
    progress: {
      total: row.state.startsWith("completed") ? counted : Math.max(counted, Number(row.planned)),
      computed: Number(row.computed),
      reused: Number(row.reused),
      ...(adaptive && { most: Math.max(counted, adaptive.most) }),
    },
    failedCells: row.failedCells,
    notes: [...row.notes, ...row.closingNotes],
    provenance: {
      ...versions,
      fingerprint: row.fingerprint,
      submittedAt: row.submittedAt.toISOString(),
      startedAt: row.startedAt?.toISOString() ?? null,
      finishedAt: row.finishedAt?.toISOString() ?? null,
      cpuSeconds: row.cpuSeconds,
    },
  };
}

function sweepNotFound(reference: string): HstarError {
  return new HstarError({
    code: "sweep_not_found",
    status: 404,
    message: reference === "latest" ? "There are no sweeps yet." : `No sweep has the id or name "${reference}".`,
    remedy: "See the stored sweeps with `hstar list`, or start one with `hstar run FILE`.",
  });
}

export class Sweeps {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Returns the new sweep's id; or, if the key was used before, that of the sweep it made. */
  create(sweep: NewSweep, tasks: readonly NewTask[], idempotencyKey: string | null): Promise<string> {
    const id = randomBytes(6).toString("hex");
    const data = { ...sweep, id, idempotencyKey, state: "queued", notes: sweep.notes.map(storable), closingNotes: [] };
    return this.#db.transaction(async (client) => {
      const description = JSON.stringify(sweep.description);
      const { count } = await client.sweep.createMany({ data: { ...data, description }, skipDuplicates: true });
      if (count === 1) {
        await insertTasks(client, id, null, tasks);
        return id;
      }
      const earlier = await client.sweep.findUniqueOrThrow({ where: { idempotencyKey: idempotencyKey ?? "" } });
      if (earlier.spec === sweep.spec) return earlier.id;
      throw new HstarError({
        code: "idempotency_key_reused",
        message: `This Idempotency-Key was used for another file, that of sweep ${earlier.id}.`,
        remedy: "Send a new key with each different sweep.",
      });
    });
  }

  /** The id behind an id, a name (its newest sweep), `latest` or a unique prefix, tried in that order. */
  resolve(reference: string): Promise<string> {
    const text = storable(reference);
    return this.#db.query(async ({ sweep }) => {
      const find = (where: Prisma.SweepWhereInput, take: number): Promise<{ id: string }[]> =>
        sweep.findMany({ where: { ...where, ...VISIBLE }, select: { id: true }, orderBy: { number: "desc" }, take });
      for (const where of text === "latest" ? [{}] : [{ id: text }, { name: text }]) {
        const [found] = await find(where, 1);
        if (found) return found.id;
      }
      const matches = /^[0-9a-f]+$/.test(text) ? await find({ id: { startsWith: text } }, 2) : [];
      if (matches.length === 0) throw sweepNotFound(reference);
      if (matches.length === 1) return matches[0].id;
      throw new HstarError({
        code: "ambiguous_sweep",
        message: `Several sweeps' ids start with "${text}", such as ${matches[0].id} and ${matches[1].id}.`,
        remedy: "Give more of the id.",
      });
    });
  }

  async summary(id: string): Promise<StoredSummary> {
    const row = await this.#db.query(({ sweep }) =>
      sweep.findFirst({ where: { id, ...VISIBLE }, omit: { spec: true } }),
    );
    if (!row) throw sweepNotFound(id);
    return summaryOf(row);
  }

  async definition(id: string): Promise<SweepDefinition> {
    const select = { id: true, number: true, spec: true, fingerprint: true, description: true };
    const row = await this.#db.query(({ sweep }) => sweep.findFirst({ where: { id, ...VISIBLE }, select }));
    if (!row) throw sweepNotFound(id);
    return { ...row, description: JSON.parse(row.description) };
  }

  /** Newest first. `next` is the `before` of the following page. */
  async list(before: number | null, limit: number): Promise<{ rows: StoredSummary[]; next: number | null }> {
    const where = { ...VISIBLE, ...(before === null ? {} : { number: { lt: before } }) };
    const rows = await this.#db.query(({ sweep }) =>
      sweep.findMany({ where, omit: { spec: true }, orderBy: { number: "desc" }, take: limit + 1 }),
    );
    return { rows: rows.slice(0, limit).map(summaryOf), next: rows.length > limit ? rows[limit - 1].number : null };
  }

  /** All the unfinished sweeps, or those among `ids`. */
  unfinished(ids?: readonly string[]): Promise<{ id: string; fingerprint: string }[]> {
    const where = { state: { in: UNFINISHED }, ...(ids ? { id: { in: [...ids] } } : {}) };
    return this.#db.query(({ sweep }) => sweep.findMany({ where, select: { id: true, fingerprint: true } }));
  }

  async failures(id: string): Promise<Failure[]> {
    const rows = await this.#db.query(({ failure }) =>
      failure.findMany({ where: { sweepId: id }, orderBy: { cell: "asc" }, take: LISTED_FAILURES }),
    );
    return rows.map(({ cell, parameters, replication, message }) => ({
      cell: cell < 0 ? null : cell,
      parameters: JSON.parse(parameters),
      replication,
      message,
    }));
  }

  /** The failed cells from `from` up to but not including `to`. */
  async failedCells(id: string, from: number, to: number): Promise<Set<number>> {
    const rows = await this.#db.query(({ failure }) =>
      failure.findMany({ where: { sweepId: id, cell: { gte: from, lt: to } }, select: { cell: true } }),
    );
    return new Set(rows.map(({ cell }) => cell));
  }

  async cancel(id: string): Promise<void> {
    const data = { state: "cancelled", finishedAt: new Date() };
    await this.#db.query(({ sweep }) => sweep.updateMany({ where: { id, state: { in: UNFINISHED } }, data }));
  }

  /** A cancelled sweep goes on with its tasks. One with failures starts again from `tasks`, reusing what is stored. */
  resume({ id, number }: SweepDefinition, tasks: readonly NewTask[]): Promise<void> {
    return this.#db.transaction(async (client) => {
      if (!(await lockSweep(client, number, "alone"))) throw sweepNotFound(id);
      const where = { id, state: { in: ["cancelled", "completed_with_failures"] } };
      const { count } = await client.sweep.updateMany({ where, data: { state: "queued", finishedAt: null } });
      if (count === 0) return;
      const failures = await client.failure.deleteMany({ where: { sweepId: id } });
      if (failures.count === 0 && (await client.task.findFirst({ where: { sweepId: id } }))) return;

      await client.task.deleteMany({ where: { sweepId: id } });
      await client.optimum.deleteMany({ where: { sweep: number } });
      await client.profile.deleteMany({ where: { sweep: number } });
      await client.$executeRaw`
        UPDATE result_row SET columns = (columns - 'note') || '{"status": "pending"}'
        WHERE sweep = ${number} AND columns->>'status' = 'failed'`;
      await client.sweep.update({ where: { id }, data: { total: 0, computed: 0, reused: 0, failedCells: 0 } });
      await insertTasks(client, id, null, tasks);
    });
  }
}
