import { HstarError } from "@hstar/study";
import { figure, unusablePilot } from "./refusal.ts";

const LEAST_TRANSITIONS = 30;
/** As shares of the interval: how far any gap may be from it, and how far one that rounding explains. */
const JITTER = 0.02;
const ROUNDING = 0.3;

/** Trajectories of points h apart, end to end. */
export interface Pilot {
  readonly h: number;
  readonly x: Float64Array;
  /** Trajectory i is from `starts[i]` up to `starts[i + 1]`. */
  readonly starts: readonly number[];
  /** The lines of points that are alone in their trajectory, as a row of totals is. They are left out. */
  readonly loneLines: readonly number[];
}

interface Timeline {
  readonly times: Float64Array;
  readonly lines: Float64Array;
  readonly starts: readonly number[];
}

/** Collects points in any order. */
export class PilotRecorder {
  readonly ids = new Map<string, number>();
  private readonly owners: number[] = [];
  private readonly times: number[] = [];
  private readonly values: number[] = [];
  private readonly lines: number[] = [];
  private readonly mostPoints: number;

  constructor(mostPoints = Infinity) {
    this.mostPoints = mostPoints;
  }

  add(trajectory: string, time: number, x: number, line: number): void {
    if (this.lines.push(line) > this.mostPoints) {
      const message = `This pilot has too many points; the limit is ${this.mostPoints.toLocaleString("en-US")} (HSTAR_MAX_PILOT_POINTS).`;
      throw unusablePilot("over_limit", message, "Give a part of it: a few thousand points are usually enough.");
    }
    if (!this.ids.has(trajectory)) this.ids.set(trajectory, this.ids.size);
    this.owners.push(this.ids.get(trajectory) as number);
    this.times.push(time);
    this.values.push(x);
  }

  retime(corrected: (time: number) => number): void {
    for (const [i, time] of this.times.entries()) this.times[i] = corrected(time);
  }

  /** Sorts by name and time, so that the order of the rows changes no bit of any sum. */
  finish(): Pilot {
    const ranks = new Uint32Array(this.ids.size);
    for (const [rank, name] of [...this.ids.keys()].sort().entries()) ranks[this.ids.get(name) as number] = rank;
    const { owners, times } = this;
    const sizes = new Uint32Array(this.ids.size);
    for (const owner of owners) sizes[owner]++;
    const order = [...times.keys()]
      .filter((i) => sizes[owners[i]] > 1)
      .sort((i, j) => ranks[owners[i]] - ranks[owners[j]] || times[i] - times[j]);
    const sorted = (values: readonly number[]): Float64Array => Float64Array.from(order).map((i) => values[i]);
    const starts = [0];
    for (let k = 1; k <= order.length; k++) if (owners[order[k]] !== owners[order[k - 1]]) starts.push(k);

    const transitions = order.length - (starts.length - 1);
    if (transitions < LEAST_TRANSITIONS) {
      throw unusablePilot(
        "pilot_too_short",
        `The pilot is too short: a fit needs ${LEAST_TRANSITIONS} steps from one point to the next, and it has ${transitions}.`,
        "Record for longer, and give the points of one recording the same trajectory.",
      );
    }
    const h = intervalOf({ times: sorted(times), lines: sorted(this.lines), starts }, transitions);
    return { h, x: sorted(this.values), starts, loneLines: this.lines.filter((_, i) => sizes[owners[i]] === 1) };
  }
}

/** Visits each point that has another `stride` places on in its trajectory, from the first in steps of `stride`. */
export function eachStep(starts: readonly number[], stride: number, visit: (k: number, first: number) => void): void {
  for (let i = 0; i + 1 < starts.length; i++) {
    for (let k = starts[i]; k + stride < starts[i + 1]; k += stride) visit(k, starts[i]);
  }
}

/** The mean gap, in which the rounding of all but each trajectory's ends cancels. */
function intervalOf(timeline: Timeline, transitions: number): number {
  const { times, lines, starts } = timeline;
  let duration = 0;
  eachStep(starts, 1, (k) => {
    duration += times[k + 1] - times[k];
    if (times[k + 1] > times[k]) return;
    throw new HstarError({
      code: "repeated_time",
      message: `Line ${lines[k + 1]} has the same trajectory and time as line ${lines[k]}.`,
      remedy: "Remove repeated rows, name separate recordings in a trajectory column, or save times with more digits.",
      line: lines[k + 1],
    });
  });
  const h = duration / transitions;
  eachStep(starts, 1, (k, first) => {
    const elapsed = (k + 1 - first) * h;
    // Gaps that each pass for rounded may still add up to a change of rate.
    const keepsPace = Math.abs(times[k + 1] - times[first] - elapsed) <= h / 2 + JITTER * elapsed;
    if (!keepsPace || !passesFor(times[k + 1] - times[k], h)) throw uneven(timeline);
  });
  return h;
}

/** Rounding the stamps to a decimal unit makes each gap one of the two multiples of that unit around h. */
function passesFor(gap: number, h: number): boolean {
  const miss = Math.abs(gap - h);
  if (miss <= JITTER * h) return true;
  if (!(miss <= ROUNDING * h)) return false;
  const unit = Number(`1e${Number((miss * 1.001).toExponential().split("e")[1]) + 1}`);
  return Math.abs(gap / unit - Math.round(gap / unit)) < 1e-3;
}

function uneven({ times, lines, starts }: Timeline): HstarError {
  const gaps: number[] = [];
  eachStep(starts, 1, (k) => gaps.push(times[k + 1] - times[k]));
  const usual = Float64Array.from(gaps).sort()[gaps.length >> 1];
  const miss = (k: number): number => Math.abs(times[k + 1] - times[k] - usual);
  let worst = -1;
  eachStep(starts, 1, (k) => {
    if (worst < 0 || miss(k) > miss(worst)) worst = k;
  });
  const gap = figure(times[worst + 1] - times[worst], 4);
  return new HstarError({
    code: "uneven_times",
    message: `The time stamps are uneven: this one is ${gap} after that of line ${lines[worst]}, but the usual gap is ${figure(usual, 4)}.`,
    remedy:
      "Record at one fixed interval. Start a new trajectory after missing rows, and save rounded times with more digits.",
    line: lines[worst + 1],
  });
}
