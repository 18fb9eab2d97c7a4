import type { Json } from "@hstar/study";
import { Document, isSeq, visit } from "yaml";
import { formatCount, type Limits, overLimit } from "../limits.ts";

/** Text that `readSweepFile` reads back as `sweep`. It is JSON where YAML would be too large, or would mean a merge. */
export function writeSweepFile(sweep: Json, wanted: "yaml" | "json", limits: Limits): string {
  const json = `${JSON.stringify(sweep)}\n`;
  const bytes = Buffer.byteLength(json);
  if (bytes > limits.jsonBytes) {
    throw overLimit("jsonBytes", limits, {
      found: `The sweep file would have ${formatCount(bytes)} bytes`,
      remedy: "Make the model smaller, or raise the limit both here and where the sweep is run.",
    });
  }
  if (wanted === "json" || bytes > limits.yamlBytes || json.includes('"<<":{')) return json;
  const document = new Document(sweep);
  visit(document, {
    Map(_, node, path) {
      node.flow = isSeq(path.at(-1));
    },
  });
  const yaml = document.toString({ lineWidth: 0, defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN" });
  return Buffer.byteLength(yaml) > limits.yamlBytes ? json : yaml;
}
