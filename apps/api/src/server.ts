import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { HstarError, messageOf } from "@hstar/study";
import { createApp } from "./app.ts";
import type { ApiDeps } from "./deps.ts";

export interface Listening {
  /** Where a client on this machine reaches it. */
  readonly url: string;
  /** Lets requests in progress finish, for a moment. */
  close(): Promise<void>;
}

const CLOSE_WITHIN_MS = 3000;

export async function listen(deps: ApiDeps, host: string, port: number): Promise<Listening> {
  const closing = new AbortController();
  const server = createServer(createApp(deps, closing.signal));
  // Longer than a client keeps an idle connection, so that none is closed just as a request is sent on it.
  server.keepAliveTimeout = 65_000;
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new HstarError({
      code: "cannot_listen",
      status: 500,
      message: `Cannot listen on ${host}:${port} (${messageOf(error)}).`,
      remedy: "Choose another address with --host or --port, or stop the program that uses this one.",
    });
  });
  const bound = server.address() as AddressInfo;
  const address = bound.address === "0.0.0.0" || bound.address === "::" ? "127.0.0.1" : bound.address;
  return {
    url: `http://${isIPv6(address) ? `[${address}]` : address}:${bound.port}`,
    async close(): Promise<void> {
      closing.abort();
      const idle = setInterval(() => server.closeIdleConnections(), 10);
      const late = setTimeout(() => server.closeAllConnections(), CLOSE_WITHIN_MS);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(idle);
      clearTimeout(late);
    },
  };
}
