import type { Table } from "@hstar/client";
import { EXTENSIONS, type Format, formatTable, MEDIA_TYPES, type View } from "@hstar/report";
import type { Response } from "express";

export interface Download {
  /** Of the file, without its extension. */
  readonly name: string;
  readonly format: Format;
  readonly table: Table;
  readonly view: View;
}

function drainedOrClosed(response: Response): Promise<void> {
  return new Promise((resolve) => {
    const settle = (): void => {
      response.off("drain", settle).off("close", settle);
      resolve();
    };
    response.on("drain", settle).on("close", settle);
  });
}

/**
 * Sends a table no faster than it is taken. An error before the first piece can still be answered with a problem;
 * after it, `sendProblems` cuts the connection, so the chunked body lacks its end.
 */
export async function sendDownload(response: Response, { name, format, table, view }: Download): Promise<void> {
  for await (const piece of formatTable(format, table, view)) {
    if (response.destroyed) return;
    if (!response.headersSent) {
      response.attachment(`${name}.${EXTENSIONS[format]}`);
      response.set({ "Content-Type": MEDIA_TYPES[format], "X-Accel-Buffering": "no" });
    }
    if (response.req.method === "HEAD") break;
    if (!response.write(piece)) await drainedOrClosed(response);
  }
  response.end();
}
