import { dirname, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { parse, type Token, tokTypes } from "acorn";
import type { StudyModule } from "../../modules/module.ts";

const UNREPEATABLE = /^(Math\.random|Date\.now|new Date|performance\.now)$/;
const UNPORTABLE = /^(\*\*=?|Math\.(exp|expm1|log|log1p|log2|log10|pow|cbrt|hypot|a?(sin|cos|tan)h?|atan2))$/;

function hazardOf(use: string): string | null {
  if (UNREPEATABLE.test(use)) return "is not repeatable, so no estimate may depend on it.";
  if (!UNPORTABLE.test(use)) return null;
  return "may give other last bits on another CPU or Node version. Products, Math.sqrt and the maths of hstar/study do not.";
}

/** What the user's own files use that trials on one machine, on one day, may not show. The first use of each counts. */
export function hazardsIn({ url: entry, files }: StudyModule): string[] {
  const found = new Map<string, string>();
  for (const [url, { javascript }] of Object.entries(files)) {
    const tokens: Token[] = [];
    parse(javascript, { ecmaVersion: "latest", sourceType: "module", locations: true, onToken: tokens });
    const text = (i: number): string => (tokens[i] ? javascript.slice(tokens[i].start, tokens[i].end) : "");
    for (const [i, { type, loc }] of tokens.entries()) {
      if (type === tokTypes.template) continue;
      const use =
        type === tokTypes._new ? `new ${text(i + 1)}` : text(i) + (text(i + 1) === "." ? `.${text(i + 2)}` : "");
      const hazard = hazardOf(use);
      if (hazard === null || found.has(use)) continue;
      const file = relative(dirname(fileURLToPath(entry)), fileURLToPath(url));
      found.set(use, `${file}, line ${loc?.start.line}: ${use} ${hazard}`);
    }
  }
  return [...found.values()];
}
