import { expect, test } from "vitest";
import { batchesOf } from "./sharding.ts";

const shape = { rowsPerCell: 1, cpuSeconds: 1 };

test("aggregation goes first only after shards that waited their turn", () => {
  const [simulated] = batchesOf([{ index: 0, pieces: [[0, 0, 10, 0.01]] }], 10, shape);
  expect(simulated).toMatchObject({ urgent: true, children: [{ urgent: false }] });
  const [stored] = batchesOf([{ index: 0, pieces: [] }], 10, shape);
  expect(stored).toMatchObject({ urgent: false, children: [] });
});
