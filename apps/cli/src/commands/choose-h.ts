import type { Row } from "@hstar/client";
import { lookalikeIds } from "@hstar/data";
import { counted, type Format, formatTable, numberEntries, Rank, settingEntries, type View, wrap } from "@hstar/report";
import { type Advice, adviseOn, figure, type Goal, type Pilot, PilotRecorder } from "@hstar/studies/pilot";
import type { Column } from "@hstar/study";
import { readCsvFile } from "../csv-file.ts";
import { positiveSetting } from "../host/settings.ts";
import { inputName } from "../input-file.ts";
import { note, print, printLines, terminalWidth } from "../output.ts";
import { namingFile } from "../sweep-file.ts";

const MOST_POINTS = 5_000_000;
/** The years 1990 to 2099, as a spreadsheet counts days. */
const SERIAL_DATES = { from: 32_874, to: 73_051 };
const NUMBERS = ["h", "a", "sigma", "theoryMse"];
const COLUMNS: readonly Column[] = [
  { name: "method", type: "text" },
  ...NUMBERS.map((name) => ({ name, type: "number" as const })),
];
/** With fewer of the signal's time constants than this in a data set, LSTD's tails outweigh its asymptotic MSE. */
const FEW_TIME_CONSTANTS = 100;

const show: View["show"] = (rows) => [
  {
    constants: [],
    columns: [
      { title: "method", rank: Rank.essential, entries: settingEntries(rows, "method") },
      ...NUMBERS.map((name) => ({
        title: name === "theoryMse" ? "theory MSE" : name,
        rank: Rank.essential,
        entries: numberEntries(rows, name, 3),
      })),
    ],
  },
];

type ChooseOptions = Goal & { format: Format; map?: string[] };

export async function chooseH(file: string, { format, map, gamma, T, B }: ChooseOptions): Promise<void> {
  const goal = { gamma, T, B };
  const recorder = new PilotRecorder(positiveSetting("HSTAR_MAX_PILOT_POINTS", MOST_POINTS));
  let isSerialDate = true;
  const reading = await readCsvFile(
    file,
    { columns: { trajectory: "text", time: "time", x: "number" }, optional: ["trajectory"], map },
    ([trajectory, time, x], line) => {
      recorder.add(trajectory as string, time as number, x as number, line);
      isSerialDate &&= (time as number) > SERIAL_DATES.from && (time as number) < SERIAL_DATES.to;
    },
  );
  // Before the fit, since they may explain its refusal.
  for (const text of [...reading.notes, ...lookalikeIds(recorder.ids)]) note(text);
  if (reading.absent.length > 0) note("There is no trajectory column, so the file was read as one recording.");
  recorder.retime(reading.settle("time"));
  const { pilot, advice } = examine(recorder, goal, file);

  const { a, sigma } = advice.fit;
  async function* pages(): AsyncGenerator<Row[]> {
    yield (["model", "subsample"] as const).map((method) => {
      const { h = null, theoryMse = null } = advice[method] ?? {};
      return { method, h, a, sigma, theoryMse };
    });
  }
  const pieces = formatTable(format, { columns: COLUMNS, pages: pages() }, { show, width: terminalWidth() });
  for await (const piece of pieces) await print(piece);

  const trajectories = pilot.starts.length - 1;
  const recorded = `${counted(pilot.x.length, "point")} in ${trajectories === 1 ? "one trajectory" : `${trajectories} trajectories`}`;
  const sentences = [
    recommendation(advice, goal),
    `The pilot has ${recorded}, ${figure(pilot.h, 4)} apart. The fit gives a = ${figure(a)} ± ${figure(advice.fit.aSe, 2)}.`,
    comparison(advice),
    ...warnings(advice, goal, pilot.h),
  ];
  if (format === "table") await printLines(sentences.flatMap((text) => ["", ...wrap(text, terminalWidth())]));
  else for (const text of sentences) note(text);
  if (pilot.loneLines.length > 0) {
    note(
      `Left out, as alone in a trajectory: ${counted(pilot.loneLines.length, "point")}, from line ${pilot.loneLines[0]}.`,
    );
  }
  if (reading.stamped.length > 0)
    note("Time stamps were read as seconds: h and T are in seconds, and gamma is per second.");
  else if (isSerialDate && pilot.h < 1)
    note("If these times are a spreadsheet's serial dates, h and T are in days, and gamma is per day.");
}

function examine(recorder: PilotRecorder, goal: Goal, file: string): { pilot: Pilot; advice: Advice } {
  try {
    const pilot = recorder.finish();
    return { pilot, advice: adviseOn(pilot, goal) };
  } catch (error) {
    return namingFile({ name: inputName(file) })(error);
  }
}

function recommendation({ model, hRange, whole }: Advice, { T, B }: Goal): string {
  const [low, high] = hRange.map((h) => figure(h));
  const range = low === high ? "" : ` (${low} to ${high} over the 95% interval of a)`;
  return `Recommended: the model's h = ${figure(model.h)}${range}. It minimises the MSE of converged TD for B = ${B} states in trajectories of duration T = ${T}. If h must divide T, take N = ${whole.N} states a trajectory: h = ${figure(whole.h, 4)}, with MSE ${figure(whole.theoryMse)}.`;
}

function comparison({ model, subsample }: Advice): string {
  const outcome = subsample
    ? `Here its h has ${figure(subsample.theoryMse / model.theoryMse)} times the MSE, if the linear model holds.`
    : "Here it has no answer, as no thinning gives an h from T/B to T/4.";
  return `The paper's recipe, subsample, thins the pilot and keeps the h whose TD estimate is nearest the Monte Carlo one. It is not recommended: Monte Carlo misses the value beyond a trajectory's end, and thinning shrinks the data instead of holding the budget fixed. ${outcome}`;
}

function warnings({ fit, model, edge }: Advice, { B }: Goal, pilotH: number): string[] {
  return [
    fit.misfit !== null &&
      `the linear model fits poorly, so neither row can be trusted. Successive residuals have correlation ${figure(fit.misfit, 2)}, not 0; measurement noise, smoothing and oscillation all do this.`,
    edge === "lower" &&
      "h is the least possible, T/B, which spends the whole budget on one trajectory. Try a shorter T.",
    edge === "upper" && "h is the largest considered, T/4. A longer T may do better.",
    model.h < pilotH &&
      "h is finer than the pilot's interval, so it rests on the model holding where nothing was seen.",
    -fit.a * model.h * B < FEW_TIME_CONSTANTS &&
      "the budget covers so few of the signal's returns to zero that the real MSE may be far above the theory's.",
  ].flatMap((text) => (text ? [`Warning: ${text}`] : []));
}
