import { NumberReader } from "./numbers.ts";
import { BadValue } from "./refusal.ts";

/** With the year first, the order of month and day is never in doubt, whatever separates them. */
const STAMP =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(Z|UTC|GMT|([+-])(\d\d)(?::?([0-5]\d))?)?)?$/i;
const YEAR_LAST = /^\d\d?[-/.]\d\d?[-/.]\d{2,4}\b/;
const CLOCK = /^\d+:\d\d/;
const OTHER_DATE = /^\d{4}[-/]\d|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i;
const WRITE_ISO = "Write times as plain numbers, or year first as in 2024-01-31 or 2024-01-31T14:05:00Z.";

type Form = "a number" | "a time stamp with a zone" | "a time stamp without a zone";

/** Reads one column's times. They must all have one form, since different forms share no clock. */
export class TimeReader extends NumberReader {
  private first: { form: Form; line: number } | undefined;

  get isStamped(): boolean {
    return this.first !== undefined && this.first.form !== "a number";
  }

  override read(text: string, line: number): number {
    const stamp = STAMP.exec(text);
    if (!stamp && text.length > 3) refuseOtherSpelling(text);
    const value = stamp ? secondsOf(stamp) : super.read(text, line);
    const form = !stamp ? "a number" : stamp[7] ? "a time stamp with a zone" : "a time stamp without a zone";
    this.first ??= { form, line };
    if (form === this.first.form) return value;
    const fault = `is ${form}, but line ${this.first.line} has ${this.first.form}`;
    throw new BadValue(text, fault, "Write the whole column in one way.");
  }
}

function refuseOtherSpelling(text: string): void {
  if (YEAR_LAST.test(text)) {
    throw new BadValue(text, "is a date in an order that is ambiguous: day or month may come first", WRITE_ISO);
  }
  if (CLOCK.test(text)) throw new BadValue(text, "is a time of day without a date", WRITE_ISO);
  if (OTHER_DATE.test(text)) throw new BadValue(text, "is not a number or an ISO date", WRITE_ISO);
}

/** `Date.parse` would take a stamp without a zone as local time, and 30 February as a day in March. */
function secondsOf(stamp: RegExpExecArray): number {
  const [year, month, day] = [Number(stamp[1]), Number(stamp[2]), Number(stamp[3])];
  const [hour, minute] = [Number(stamp[4] ?? 0), Number(stamp[5] ?? 0)];
  const second = Number(stamp[6]?.replace(",", ".") ?? 0);
  const midnight = Date.UTC(year, month - 1, day);
  const isDate =
    year >= 100 && month >= 1 && month <= 12 && day >= 1 && (day <= 28 || midnight < Date.UTC(year, month));
  if (!isDate || hour > 23 || minute > 59 || second >= 61) {
    throw new BadValue(stamp[0], "is not a date and time that exists", WRITE_ISO);
  }
  const zone = (stamp[8] === "-" ? -1 : 1) * (Number(stamp[9] ?? 0) * 60 + Number(stamp[10] ?? 0));
  return midnight / 1000 + (hour * 60 + minute - zone) * 60 + second;
}
