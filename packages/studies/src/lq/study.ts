import { simulateAutoregression, streamKey } from "@hstar/numerics";
import type { RunRequest, Study, Target, Values } from "@hstar/study";
import { type DataSet, dataSetReader, processOf } from "./data-set.ts";
import { estimatorOf } from "./estimators/index.ts";
import { type Cell, cellOf, intervalOf, NOTES, statusOf, trajectoriesOf } from "./layout.ts";
import { manifest } from "./manifest.ts";
import { type Design, designOf, systemOf } from "./model.ts";
import { optimum, predict } from "./theory.ts";

const TARGETS: readonly Target[] = [{ name: "value", definition: "value" }];

const SECONDS_PER_TRANSITION = 3e-9;
const SECONDS_PER_REPLICATION = 2e-7;
/** The kernel's tables and buffers, whatever B and N are. */
const KERNEL_BYTES = 65536;

function designOfCell(cell: Cell, simulated: boolean): Design {
  return designOf(systemOf(cell), { T: cell.T, N: cell.N, M: trajectoriesOf(cell, simulated) });
}

function forEachDataSet(
  design: Design,
  { cell, seed, first, count }: Pick<RunRequest, "cell" | "seed" | "first" | "count">,
  visit: (data: DataSet, position: number) => void,
): void {
  const status = statusOf(cell as Cell, true);
  if (status !== "ok") throw new Error(`This cell cannot be simulated. ${NOTES[status]}`);
  const read = dataSetReader(design);
  const range = { key: streamKey(seed, manifest.name, cell), first, count };
  simulateAutoregression(processOf(design), range, (sums, position) => visit(read(sums), position));
}

/** Value estimation on the scalar linear-quadratic system. */
export const lq: Study = {
  manifest,

  resolve({ parameters, variants, simulated }) {
    const cell = cellOf(parameters);
    const status = statusOf(cell, simulated);
    const M = trajectoriesOf(cell, simulated);
    const derived = { h: intervalOf(cell), N: cell.N, M: status === "ok" ? M : null };
    const positions = variants.map((_, position) => position);
    if (status !== "ok") {
      const cells = [{ cell, variants: positions, status, note: NOTES[status], seconds: 0, bytes: 0 }];
      return { derived, targets: TARGETS, cells };
    }
    // Theory alone draws nothing, so no budget is too large for it.
    const drawing = SECONDS_PER_REPLICATION + SECONDS_PER_TRANSITION * M * (cell.N - 1);
    const seconds = simulated ? variants.reduce((sum, variant) => sum + estimatorOf(variant).seconds, drawing) : 0;
    return { derived, targets: TARGETS, cells: [{ cell, variants: positions, status, seconds, bytes: KERNEL_BYTES }] };
  },

  run(request) {
    const { variants, count } = request;
    const design = designOfCell(request.cell as Cell, true);
    const estimators = variants.map(estimatorOf);
    const values = new Float64Array(variants.length * count);
    const outcomes = new Uint8Array(values.length);
    forEachDataSet(design, request, (data, position) => {
      for (let v = 0; v < variants.length; v++) {
        const { value, outcome } = estimators[v].estimate(data, design.system, variants[v].options);
        values[v * count + position] = value;
        outcomes[v * count + position] = outcome;
      }
    });
    return { values, outcomes };
  },

  theory({ cell, variants, simulated }) {
    return predict(designOfCell(cell as Cell, simulated), variants);
  },

  fromMean({ cell, variant, mean }) {
    return { theta: estimatorOf(variant).learnsTheta ? mean / systemOf(cell as Cell).c : null };
  },

  theoryOptimum({ parameters, variant, over }) {
    return over === "h" || over === "N" ? optimum(parameters as Cell, variant, over) : null;
  },

  explain({ cell, variants, seed, replication }) {
    const design = designOfCell(cell as Cell, true);
    const { system } = design;
    const dataSets: DataSet[] = [];
    forEachDataSet(design, { cell, seed, first: replication, count: 1 }, (data) => dataSets.push(data));
    const [data] = dataSets;
    return variants.map((variant): Values => {
      const estimator = estimatorOf(variant);
      if (!estimator.learnsTheta) return {};
      const { value } = estimator.estimate(data, system, variant.options);
      return { theta: Number.isNaN(value) ? null : value / system.c, A: data.A, b: data.b };
    });
  },
};
