import type { Column } from "@hstar/study";
import type { Layout, Page, Row, Table } from "./types.ts";

/** The length of the pages in which a whole table is read. */
export const TABLE_PAGE_ROWS = 5000;

type ReadPage = (page: { after: string | null; limit: number }) => Promise<Page>;

/** Up to `limit` rows. Each page is asked for while the one before it is being used, and no sooner. */
export async function readTable(readPage: ReadPage, limit = Number.POSITIVE_INFINITY): Promise<Table> {
  const read = (after: string | null, left: number): Promise<Page> =>
    readPage({ after, limit: Math.min(left, TABLE_PAGE_ROWS) });
  const first = await read(null, limit);
  async function* pages(): AsyncGenerator<readonly Row[]> {
    let left = limit;
    for (let page: Page | null = first; page !== null; ) {
      left -= page.rows.length;
      const coming: Promise<Page> | null = page.next !== null && left > 0 ? read(page.next, left) : null;
      // A reader who stops here never awaits it.
      coming?.catch(() => {});
      yield page.rows;
      page = await coming;
    }
  }
  return { columns: first.columns, pages: { [Symbol.asyncIterator]: pages } };
}

/** For results across sweeps, where any column up to `estimator` may tell rows apart, as may any option. */
export function layoutAcrossSweeps(columns: readonly Column[]): Layout {
  const names = columns.map(({ name }) => name);
  const [estimator, target] = [names.indexOf("estimator"), names.indexOf("target")];
  const [axes, options] = [names.slice(0, estimator), names.slice(estimator + 1, target)];
  return { axes, estimators: [], options, targets: [], baseline: null, simulated: true, optimize: null };
}
