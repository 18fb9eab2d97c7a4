import type { Row, Table } from "@hstar/client";
import { numberIn, reasonOf, TROUBLE } from "./rows.ts";
import { counted } from "./text.ts";

/** Past this share of the squared error, from this many replications, an MSE rests on one run. */
const LARGEST_SHARE = 0.2;
const SHARE_REPLICATIONS = 100;

const TROUBLE_MEANINGS: Record<(typeof TROUBLE)[number], string> = {
  undefined: "are undefined: no estimate exists, so they are left out of the measures",
  diverged: "diverged: their estimates are infinite or overflowed, so the MSE is infinite",
  unstable: "are unstable: they are finite, but from an iteration that would not converge or a step that was refused",
};

/** Gathers what a reader should know about a table while its rows go by. */
export class TableNotes {
  readonly #reasons = new Map<string, { count: number; note: string | null }>();
  readonly #troubled = new Map<(typeof TROUBLE)[number], number>();
  #rows = 0;
  #dominated = 0;
  #atEdge = 0;
  #unopposed = 0;
  #atTheoryEdge = 0;

  /** The same table; reading it fills these notes. */
  observe({ columns, pages }: Table): Table {
    return { columns, pages: this.#observePages(pages) };
  }

  /** The statuses seen, other than `ok`. */
  get statuses(): string[] {
    return [...this.#reasons.keys()];
  }

  list(): string[] {
    if (this.#rows === 0) return ["The table has no rows."];
    const notes: string[] = [];
    for (const [status, { count, note }] of this.#reasons) {
      const why = note === null ? "" : count === 1 ? ` ${note}` : ` The first: ${note}`;
      notes.push(`${status}: ${counted(count, "row")}.${why}`);
    }
    for (const [name, count] of this.#troubled) {
      notes.push(`In ${counted(count, "row")} some replications ${TROUBLE_MEANINGS[name]}.`);
    }
    if (this.#dominated > 0) {
      notes.push(
        `In ${counted(this.#dominated, "row")} one replication makes up over ${LARGEST_SHARE * 100}% of the MSE ` +
          "(largestShare), so the MSE and its error are unreliable. medianAbsError is not affected.",
      );
    }
    if (this.#atEdge > 0) {
      notes.push(
        `edge: in ${counted(this.#atEdge, "row")} the best value is the least (lower) or the greatest (upper) ` +
          "that could run, so the optimum may lie beyond it.",
      );
    }
    if (this.#unopposed > 0) {
      notes.push(`In ${counted(this.#unopposed, "row")} only one value could run, so nothing was compared.`);
    }
    if (this.#atTheoryEdge > 0) {
      notes.push(`theoryEdge: in ${counted(this.#atTheoryEdge, "row")} the theory's optimum is an end of its search.`);
    }
    return notes;
  }

  async *#observePages(pages: Table["pages"]): AsyncGenerator<readonly Row[]> {
    for await (const rows of pages) {
      for (const row of rows) this.#observeRow(row);
      yield rows;
    }
  }

  #observeRow(row: Row): void {
    this.#rows++;
    const reason = reasonOf(row);
    if (reason !== null) {
      const seen = this.#reasons.get(reason) ?? { count: 0, note: typeof row.note === "string" ? row.note : null };
      this.#reasons.set(reason, { ...seen, count: seen.count + 1 });
    }
    for (const name of TROUBLE) {
      if (numberIn(row, name)) this.#troubled.set(name, (this.#troubled.get(name) ?? 0) + 1);
    }
    const share = numberIn(row, "largestShare") ?? 0;
    if (share > LARGEST_SHARE && (numberIn(row, "replications") ?? 0) >= SHARE_REPLICATIONS) this.#dominated++;
    if (row.edge) this.#atEdge++;
    if (row.edge && row.bracketLow === null && row.bracketHigh === null) this.#unopposed++;
    if (row.theoryEdge) this.#atTheoryEdge++;
  }
}
