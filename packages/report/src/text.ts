import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";

/** Control characters, line separators, and the marks that reverse the direction of text. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const ONE_COLUMN_EACH = /^[ -~±]*$/;

/** Shows as escapes the characters that could move a terminal's cursor or reorder its text. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function widthOf(text: string): number {
  return ONE_COLUMN_EACH.test(text) ? text.length : stringWidth(text);
}

/** Breaks at spaces, and inside a word only when it is wider than a line. */
export function wrap(text: string, width: number): string[] {
  return widthOf(text) <= width ? [text] : wrapAnsi(text, Math.max(width, 2), { hard: true }).split("\n");
}

export function grouped(count: number): string {
  return Math.round(count).toLocaleString("en-US");
}

/** "1 row", "2,000 rows". */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}
