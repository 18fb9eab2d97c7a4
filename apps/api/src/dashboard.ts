import { basename } from "node:path";
import express, { type RequestHandler, type Response } from "express";

const OWN = ["'self'"];
const NONE = ["'none'"];

/** The page holds the token, so it runs nothing inline or evaluated, and reaches this server alone. */
export const contentSecurityPolicy = {
  useDefaults: false,
  directives: {
    defaultSrc: NONE,
    scriptSrc: OWN,
    styleSrc: OWN,
    imgSrc: OWN,
    connectSrc: OWN,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
};

/** The files hold no data, so they need no token. */
export function serveDashboard(folder: string): RequestHandler {
  return express.static(folder, {
    redirect: false,
    // npm gives every file of every release one date, so neither of these would tell releases apart.
    etag: false,
    lastModified: false,
    setHeaders(response: Response, file): void {
      response.locals.route = "/";
      const namedByContent = basename(file).startsWith("chunk-");
      if (namedByContent) response.set("Cache-Control", "max-age=31536000, immutable");
    },
  });
}
