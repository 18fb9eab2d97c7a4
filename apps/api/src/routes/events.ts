import { setTimeout as sleep } from "node:timers/promises";
import { isFinished } from "@hstar/client";
import { z } from "zod";
import type { ApiDeps } from "../deps.ts";
import { type Route, route } from "../route.ts";
import { summaryView, sweepIdOf } from "../views.ts";

/** Looks are frequent at first, so that a short sweep is seen to end at once. */
const pauseMs = (elapsedMs: number): number => Math.min(400, 40 + elapsedMs / 50);
/** Proxies close a stream that is silent for long. */
const KEEP_ALIVE_MS = 10_000;

export function eventsRoute(deps: ApiDeps, closing: AbortSignal): Route {
  return route({
    method: "get",
    path: "/v1/sweeps/{id}/events",
    summary: "Follow a sweep as server-sent events, until it has finished",
    query: z.object({}),
    async handle({ request, response }) {
      const id = await sweepIdOf(deps, request);
      const start = performance.now();
      let sent = { text: "", at: start };
      while (!response.destroyed && !closing.aborted) {
        const summary = await summaryView(deps, await deps.store.sweeps.summary(id));
        if (!response.headersSent)
          response.writeHead(200, { "Content-Type": "text/event-stream", "X-Accel-Buffering": "no" });
        const [text, now] = [JSON.stringify(summary), performance.now()];
        if ((text !== sent.text || now - sent.at > KEEP_ALIVE_MS) && !response.writableNeedDrain) {
          response.write(text === sent.text ? ":\n\n" : `data: ${text}\n\n`);
          sent = { text, at: now };
        }
        if (isFinished(summary) && text === sent.text) return void response.end();
        await sleep(pauseMs(now - start));
      }
      response.destroy();
    },
  });
}
