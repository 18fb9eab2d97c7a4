import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { onFinish } from "./cleanup.ts";

export interface Proxy {
  /** The server's URL, with the proxy's address in it. */
  url: string;
  /** Resets every connection, and each new one until `mend`. */
  reset(): void;
  /** Leaves every connection half-open for good, and each new one until `mend`: no byte or close gets across. */
  silence(): void;
  /** New connections work again. */
  mend(): void;
  /** Resolves once a client's write that matches has been passed on, less its last `withheld` bytes. */
  whenSent(pattern: RegExp, withheld?: number): Promise<void>;
}

/** A TCP proxy to a server of the tests, closed when the test finishes. */
export async function startProxy(serverUrl: string, host = "127.0.0.1"): Promise<Proxy> {
  const url = new URL(serverUrl);
  const target = { host: url.hostname, port: Number(url.port || (url.protocol === "redis:" ? 6379 : 5432)) };
  const sockets = new Set<Socket>();
  const live = new Set<Socket>();
  let state: "whole" | "reset" | "silent" = "whole";
  let trap: { pattern: RegExp; withheld: number; resolve: () => void } | null = null;

  function hold(socket: Socket): Socket {
    sockets.add(socket);
    return socket.on("error", () => {}).on("close", () => sockets.delete(socket));
  }

  function forward(from: Socket, to: Socket, inspect = (bytes: Buffer) => bytes): void {
    live.add(from);
    from.on("data", (bytes) => live.has(from) && to.write(inspect(bytes)));
    from.on("end", () => live.has(from) && to.end());
    from.on("close", () => live.delete(from) && to.destroySoon());
  }

  function spring(bytes: Buffer): Buffer {
    if (!trap?.pattern.test(bytes.toString("latin1"))) return bytes;
    const { withheld, resolve } = trap;
    trap = null;
    resolve();
    return bytes.subarray(0, bytes.length - withheld);
  }

  const options = { allowHalfOpen: true, noDelay: true };
  const proxy = createServer(options, (client) => {
    hold(client).resume();
    if (state === "reset") client.resetAndDestroy();
    if (state !== "whole") return;
    const server = hold(connect({ ...target, ...options }));
    forward(client, server, spring);
    forward(server, client);
  });
  await once(proxy.listen(0, host), "listening");
  onFinish(() => {
    proxy.close();
    for (const socket of sockets) socket.destroy();
  });

  url.host = `${host}:${(proxy.address() as AddressInfo).port}`;
  return {
    url: url.href,
    reset() {
      state = "reset";
      for (const socket of live)
        socket.writableEnded || socket.connecting ? socket.destroy() : socket.resetAndDestroy();
    },
    silence() {
      state = "silent";
      live.clear();
    },
    mend() {
      state = "whole";
    },
    whenSent: (pattern, withheld = 0) =>
      new Promise((resolve) => {
        trap = { pattern, withheld, resolve };
      }),
  };
}
