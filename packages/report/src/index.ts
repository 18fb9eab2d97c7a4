export { formatTable, type View } from "./format-table.ts";
export { FORMATS, type Format } from "./formats.ts";
export { formatCsv } from "./machine.ts";
export { TableNotes } from "./notes.ts";
export { type Entry, Rank, type ShownColumn } from "./shown.ts";
export { layOut } from "./terminal.ts";
export { counted, grouped, printable, wrap } from "./text.ts";
