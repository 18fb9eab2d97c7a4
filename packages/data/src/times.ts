import { type CalendarDate, dateOf, type Order, withMonthFirst } from "./dates.ts";
import { type Ambiguity, type Mark, NumberReader } from "./numbers.ts";
import { BadValue, quoted } from "./refusal.ts";

const DATE = /\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|(?:\w{1,9}[-/., ]{1,2}){2}\w{1,4}?/;
const TIME = /(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?(?:\s?([ap])\.?m\.?)?/;
const ZONE = /Z|UTC|GMT|([+-])(\d\d)(?::?([0-5]\d))?/;
const STAMP = new RegExp(`^(${DATE.source})(?:(?:T|,?\\s+)${TIME.source} ?(${ZONE.source})?)?$`, "i");
const SHORT_YEAR = /^(\d\d?[-/. ](\d\d?|[a-z]+)[-/. ]|[a-z]+ \d\d?,? )\d\d\b/i;
const CLOCK = /^\d+:\d\d/;
const OTHER_DATE = /^\d{4}[-/]\d|^\d\d?[-/]\d|^\d\d?\.\d\d?\.|[a-z]{3}.*\d{4}/i;
const WRITE_ISO = "Write times as plain numbers, or year first as in 2024-01-31 or 2024-01-31T14:05:00Z.";

interface Sighting {
  readonly text: string;
  readonly line: number;
}

/** Reads one column's times. They must all have one form, since different forms share no clock. */
export class TimeReader extends NumberReader {
  private first: { form: string; line: number } | undefined;
  private readonly dates = new Map<string, CalendarDate>();
  /** For dates with the year last: the one that first showed their order, and those that fit both. */
  private shown: (Sighting & { order: Order }) | undefined;
  private readonly eitherOrder = new Map<number, Sighting>();

  get isStamped(): boolean {
    return this.first !== undefined && this.first.form !== "a number";
  }

  get notes(): string[] {
    const { shown } = this;
    return shown ? [`Dates were read with the ${shown.order} first, as in ${shown.text} on line ${shown.line}.`] : [];
  }

  /** Corrects a time that was read before the order of day and month was known. */
  settle(time: number): number {
    return this.shown?.order === "month" ? withMonthFirst(time) : time;
  }

  override read(text: string, line: number): number {
    const stamp = text.length > 7 ? STAMP.exec(text) : null;
    const date = stamp ? (this.dates.get(stamp[1]) ?? this.learn(stamp[1], line)) : undefined;
    const value = stamp && date ? secondsOf(stamp, date) : this.plainNumber(text, line);
    const form = stamp && date ? formOf(stamp, date) : "a number";
    this.first ??= { form, line };
    if (form === this.first.form) return value;
    const fault = `is ${form}, but line ${this.first.line} has ${this.first.form}`;
    throw new BadValue(text, fault, "Write the whole column in one way.");
  }

  /** With a single date, the order changes no difference of two times. */
  override ambiguity(provenInFile: ReadonlySet<Mark>, delimiter: string): Ambiguity | undefined {
    if (this.shown || this.eitherOrder.size < 2) return super.ambiguity(provenInFile, delimiter);
    const [{ text, line }] = this.eitherOrder.values();
    const fault = "is ambiguous: day or month may come first, as no date in this column has a day above 12";
    return { fault: new BadValue(text, fault, WRITE_ISO), line };
  }

  private learn(slice: string, line: number): CalendarDate | undefined {
    // A copy, since a slice would keep the whole piece of the file that it came from.
    const text = [...slice].join("");
    const date = dateOf(text);
    if (!date) return undefined;
    this.dates.set(text, date);
    if (date.orders?.length === 2) this.eitherOrder.set(date.midnight, { text, line });
    if (date.orders?.length !== 1) return date;
    const [order] = date.orders;
    this.shown ??= { order, text, line };
    if (order === this.shown.order) return date;
    const other = `${quoted(this.shown.text)} on line ${this.shown.line} has the ${this.shown.order} first`;
    throw new BadValue(text, `has the ${order} first, but ${other}`, WRITE_ISO);
  }

  private plainNumber(text: string, line: number): number {
    try {
      return super.read(text, line);
    } catch (error) {
      const opening = text.slice(0, 40);
      if (SHORT_YEAR.test(opening)) throw new BadValue(text, "is ambiguous: its year has two digits", WRITE_ISO);
      if (CLOCK.test(opening)) throw new BadValue(text, "is a time of day without a date", WRITE_ISO);
      if (!OTHER_DATE.test(opening)) throw error;
      throw new BadValue(text, "is not a date that exists, in a spelling that hstar reads", WRITE_ISO);
    }
  }
}

function formOf(stamp: RegExpExecArray, { orders }: CalendarDate): string {
  if (orders) return "a date with the year last";
  return stamp[6] ? "a time stamp with a zone" : "a time stamp without a zone";
}

/** Luxon reads only the date, once for all its rows: it is slow for millions, and stops at milliseconds. */
function secondsOf(stamp: RegExpExecArray, { midnight, orders }: CalendarDate): number {
  const [text, , hours = 0, minutes = 0, seconds = "0", half, , sign, zoneHours = 0, zoneMinutes = 0] = stamp;
  const [hour, minute, second] = [Number(hours), Number(minutes), Number(seconds.replace(",", "."))];
  if (hour > (half ? 12 : 23) || minute > 59 || second >= 61) {
    throw new BadValue(text, "is not a time of day that exists", WRITE_ISO);
  }
  // An offset can move the date, which `settle` could then not correct.
  if (orders && sign) throw new BadValue(text, "has a zone's offset, but not the year first", WRITE_ISO);
  const ofDay = half ? (hour % 12) + (half.toLowerCase() === "p" ? 12 : 0) : hour;
  const zone = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return midnight + (ofDay * 60 + minute - zone) * 60 + second;
}
