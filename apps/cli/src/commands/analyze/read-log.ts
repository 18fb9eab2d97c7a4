import { lookalikeIds } from "@hstar/data";
import { type Log, show } from "@hstar/studies/analysis";
import { HstarError } from "@hstar/study";
import { readCsvFile } from "../../csv-file.ts";
import { inputName } from "../../input-file.ts";

const COLUMNS = { trajectory: "text", step: "time", state: "text", reward: "number" } as const;
/** The squares of returns, and products of those, must stay finite. */
const LARGEST_REWARD = 1e50;
const FIRST_ROOM = 1024;

type Refuse = (line: number, message: string, remedy: string) => never;

/** Numbers texts in the order of their first appearance. */
class Numbering {
  readonly places = new Map<string, number>();

  placeOf(text: string): number {
    const place = this.places.get(text);
    if (place !== undefined) return place;
    // A copy, since a slice would keep the whole piece of the file that it came from.
    return this.places.set(Buffer.from(text).toString(), this.places.size).size - 1;
  }
}

function doubled<T extends Int32Array | Float64Array>(old: T, kind: new (length: number) => T): T {
  const room = new kind(2 * old.length);
  room.set(old);
  return room;
}

/** The rows in the order of the file. */
class Rows {
  readonly ids = new Numbering();
  readonly names = new Numbering();
  count = 0;
  trajectory = new Int32Array(FIRST_ROOM);
  step = new Float64Array(FIRST_ROOM);
  state = new Int32Array(FIRST_ROOM);
  reward = new Float64Array(FIRST_ROOM);
  line = new Int32Array(FIRST_ROOM);

  add([id, step, name, reward]: readonly (string | number)[], line: number): void {
    const row = this.count++;
    if (row === this.line.length) {
      for (const key of ["trajectory", "state", "line"] as const) this[key] = doubled(this[key], Int32Array);
      for (const key of ["step", "reward"] as const) this[key] = doubled(this[key], Float64Array);
    }
    this.trajectory[row] = this.ids.placeOf(id as string);
    this.step[row] = step as number;
    this.state[row] = this.names.placeOf(name as string);
    this.reward[row] = reward as number;
    this.line[row] = line;
  }
}

/** Trajectories go by their ids and rows by their steps, so that the order of the file changes no sum. */
function logOf(rows: Rows, refuse: Refuse): Log {
  const { count, trajectory, step, line } = rows;
  const ids = [...rows.ids.places.keys()].sort();
  const sizes = new Int32Array(ids.length);
  for (let row = 0; row < count; row++) sizes[trajectory[row]]++;
  const first = new Int32Array(ids.length + 1);
  const free = new Int32Array(ids.length);
  for (const [i, id] of ids.entries()) {
    const place = rows.ids.placeOf(id);
    free[place] = first[i];
    first[i + 1] = first[i] + sizes[place];
  }
  const order = new Int32Array(count);
  for (let row = 0; row < count; row++) order[free[trajectory[row]]++] = row;

  const reward = new Float64Array(count);
  for (const [i, id] of ids.entries()) {
    const steps = order.subarray(first[i], first[i + 1]).sort((a, b) => step[a] - step[b]);
    for (let k = 0; k < steps.length; k++) {
      const row = steps[k];
      reward[first[i] + k] = rows.reward[row];
      if (k + 1 === steps.length) break;
      if (step[row] === step[steps[k + 1]]) {
        const remedy = "Remove a repeated row, or give each row of a trajectory its own step, which says their order.";
        refuse(line[steps[k + 1]], `Trajectory ${show(id)} has this step on line ${line[row]} too.`, remedy);
      }
      if (Number.isNaN(rows.reward[row])) {
        const remedy = "Write 0 if nothing was earned. Only a last row may have none, to mark a truncated trajectory.";
        refuse(line[row], `The reward is missing, but trajectory ${show(id)} goes on.`, remedy);
      }
    }
  }
  return { first, reward, state: order.map((row) => rows.state[row]), names: [...rows.names.places.keys()] };
}

export async function readLog(
  path: string,
  map: readonly string[] | undefined,
  checkStates: (count: number) => void,
): Promise<{ log: Log; notes: string[] }> {
  const refuse: Refuse = (line, message, remedy) => {
    throw new HstarError({
      code: "invalid_log",
      message: `${inputName(path)}, line ${line}: ${message}`,
      remedy,
      line,
    });
  };
  const rows = new Rows();
  const { notes, settle } = await readCsvFile(path, { columns: COLUMNS, nullable: ["reward"], map }, (values, line) => {
    if (Math.abs(values[3] as number) > LARGEST_REWARD) {
      refuse(line, `The reward ${values[3]} is too large; the limit is ${LARGEST_REWARD}.`, "Rescale the rewards.");
    }
    rows.add(values, line);
    checkStates(rows.names.places.size);
  });
  const settled = settle("step");
  for (let row = 0; row < rows.count; row++) rows.step[row] = settled(rows.step[row]);
  return { log: logOf(rows, refuse), notes: [...notes, ...lookalikeIds(rows.ids.places)] };
}
