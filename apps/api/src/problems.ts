import { STATUS_CODES } from "node:http";
import type { Log } from "@hstar/engine";
import { isHstarError, messageOf, type Problem } from "@hstar/study";
import type { ErrorRequestHandler } from "express";

function problemOf(error: unknown): Problem & { status: number } {
  if (isHstarError(error)) return { status: 422, ...error.problem };
  // Express and its body parser mark the errors that are the client's.
  const status = (error as { status?: unknown } | null)?.status;
  if (typeof status === "number" && status >= 400 && status < 500) {
    const remedy = "See /openapi.json for what each route takes.";
    return { status, code: "bad_request", message: `The request could not be read: ${messageOf(error)}.`, remedy };
  }
  return {
    status: 500,
    code: "internal_error",
    message: "The server failed on this request.",
    remedy: "Try again; if it persists, the server's log has the cause.",
  };
}

/** Answers with an RFC 9457 problem. */
export function sendProblems(log: Log): ErrorRequestHandler {
  return (error, request, response, _next) => {
    const { status, code, message, remedy, line, path } = problemOf(error);
    if (status >= 500)
      log.error({ method: request.method, path: request.path, error: messageOf(error) }, "request failed");
    // Cutting the connection is the only way left to tell the client that the body is incomplete.
    if (response.headersSent) return void response.destroy();
    if (status === 401) response.set("WWW-Authenticate", "Bearer");
    const problem = {
      type: "about:blank",
      title: STATUS_CODES[status],
      status,
      detail: message,
      code,
      remedy,
      line,
      path,
    };
    response.status(status).type("application/problem+json").json(problem);
  };
}
