import { HstarError } from "@hstar/study";
import { type Limits, overLimit } from "@hstar/sweep/limits";
import express, { type Express, type RequestHandler } from "express";
import helmet from "helmet";
import type { ApiDeps } from "./deps.ts";
import { requireToken } from "./guards.ts";
import { sendProblems } from "./problems.ts";
import { type Route, readQuery } from "./route.ts";
import { eventsRoute } from "./routes/events.ts";
import { serviceRoutes } from "./routes/service.ts";
import { sweepRoutes } from "./routes/sweeps.ts";
import { tableRoutes } from "./routes/tables.ts";

/** Takes the body as text, whatever its type says: the reader tells JSON from YAML, and reports lines. */
function readFile(limits: Limits): RequestHandler {
  const name = limits.jsonBytes < limits.yamlBytes ? "yamlBytes" : "jsonBytes";
  const read = express.text({ type: () => true, limit: limits[name] });
  const tooLarge = { found: "This file has too many bytes", remedy: "Split it into several sweeps.", status: 413 };
  return (request, response, next) =>
    read(request, response, (error) =>
      next(error?.type === "entity.too.large" ? overLimit(name, limits, tooLarge) : error),
    );
}

function handlerOf({ query, status = 200, handle }: Route): RequestHandler {
  return async (request, response) => {
    const body = await handle({ query: readQuery(query, request), request, response });
    if (body !== undefined) response.status(status).json(body);
  };
}

/** `closing` ends the event streams. */
export function createApp(deps: ApiDeps, closing: AbortSignal): Express {
  const app = express().set("etag", false);
  app.use(helmet());
  app.use("/v1", requireToken(deps.token), (_request, response, next) => {
    response.set("Cache-Control", "no-store");
    next();
  });
  for (const route of [
    ...sweepRoutes(deps),
    eventsRoute(deps, closing),
    ...tableRoutes(deps),
    ...serviceRoutes(deps),
  ]) {
    const before = route.takesFile ? [readFile(deps.planner.limits)] : [];
    app[route.method](route.path.replace("{id}", ":id"), ...before, handlerOf(route));
  }
  app.use(({ method, path }) => {
    const remedy = "See /openapi.json for the routes.";
    throw new HstarError({ code: "not_found", status: 404, message: `There is no route ${method} ${path}.`, remedy });
  });
  return app.use(sendProblems(deps.log));
}
