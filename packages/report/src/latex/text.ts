import { printable } from "../text.ts";

const GREEK_NAMES =
  "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega " +
  "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega";
const GREEK = GREEK_NAMES.split(" ");
const GREEK_LETTERS = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ";

const commands = (characters: string, names: readonly string[], write: (name: string) => string): [string, string][] =>
  [...characters].map((character, i) => [character, write(names[i])]);

/** Only what pdflatex sets with no package, in either of the usual font encodings. */
const CHARACTERS = new Map([
  ...commands("#$%&_{}", [..."#$%&_{}"], (name) => `\\${name}`),
  ...commands("\\~^<>|", "backslash asciitilde asciicircum less greater bar".split(" "), (name) => `\\text${name}{}`),
  ...commands(
    "–—‘’“”",
    "endash emdash quoteleft quoteright quotedblleft quotedblright".split(" "),
    (name) => `\\text${name}{}`,
  ),
  ...commands("ßæÆœŒøØłŁı…", "ss ae AE oe OE o O l L i dots".split(" "), (name) => `\\${name}{}`),
  ...commands("±×·≤≥≠≈∞→µ", "pm times cdot leq geq neq approx infty to mu".split(" "), (name) => `$\\${name}$`),
  ...commands(GREEK_LETTERS, GREEK, (name) => `$\\${name}$`),
  // At the start of a row these would be read as arguments of the line break before it.
  ...commands("[]*", [..."[]*"], (name) => `{${name}}`),
  ['"', "\\texttt{\\char34}"],
  ["−", "$-$"],
  ["\u00a0", "~"],
]);

const ACCENTS = new Map(
  commands(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
    [..."`'^~=u.\"rHvc"],
    (name) => `\\${name}`,
  ),
);

/** The first of two characters that TeX would join, as it makes a dash of `--`. */
const LIGATURE = /([-'`,])(?=\1)|[!?](?=`)/g;

/** Users' text as text. A character that pdflatex cannot set is shown as its code point. */
export function latexText(text: string): string {
  return Array.from(printable(text).normalize("NFC"), characterOf).join("").replace(LIGATURE, "$&{}");
}

function characterOf(character: string): string {
  const known = CHARACTERS.get(character);
  if (known !== undefined) return known;
  if (character <= "~") return character;
  const [letter, mark, ...more] = character.normalize("NFD");
  if (/[a-z]/i.test(letter) && ACCENTS.has(mark) && more.length === 0) return `${ACCENTS.get(mark)}{${letter}}`;
  return `{[}U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}{]}`;
}

/** A column's title, with the words that are symbols set as such: `h*`, `gamma`, `theta0`, `q50`. */
export function latexTitle(title: string): string {
  return title.split(" ").map(wordOf).join(" ");
}

function wordOf(word: string): string {
  if (word === "pBest") return "$p_{\\mathrm{best}}$";
  const [, stem = "", index, star] = /^([a-z]+?)(\d*)(\*|Star)?$/i.exec(word) ?? [];
  const symbol = GREEK.includes(stem) ? `\\${stem}` : stem.length === 1 ? stem : null;
  return symbol === null ? latexText(word) : `$${symbol}${index && `_{${index}}`}${star ? "^*" : ""}$`;
}
