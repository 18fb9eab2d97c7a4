import { HstarError } from "@hstar/study";

export const SAVE_AS_CSV = 'Save it as CSV in UTF-8; in Excel, that is File > Save As > "CSV UTF-8".';

export interface Place {
  readonly file: string;
  readonly line?: number;
  /** As in `3 ("state")`. */
  readonly column?: string;
}

export function refusal(code: string, { file, line, column }: Place, message: string, remedy: string): HstarError {
  const place = [file, line && `line ${line}`, column && `column ${column}`].filter(Boolean).join(", ");
  return new HstarError({ code, message: `${place}: ${message}`, remedy, line });
}

const LONGEST_QUOTATION = 40;

export function quoted(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTATION ? `${text.slice(0, LONGEST_QUOTATION)}…` : text);
}

/** Thrown by a reader of single values, to which its caller adds the place. */
export class BadValue extends Error {
  readonly remedy: string;

  constructor(text: string, fault: string, remedy: string) {
    super(`${quoted(text)} ${fault}.`);
    this.remedy = remedy;
  }
}
