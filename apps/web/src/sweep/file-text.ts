import type { Sweep } from "@hstar/client";
import { Document, isScalar, visit } from "yaml";

/** The sweep's file in YAML, with each plain list on one line. The server keeps no comments. */
export function fileText({ spec }: Sweep): string {
  const file = new Document(spec);
  visit(file, {
    Seq(_, list): void {
      list.flow = list.items.every(isScalar);
    },
  });
  return file.toString({ flowCollectionPadding: false });
}
