import { createHash, timingSafeEqual } from "node:crypto";
import { HstarError } from "@hstar/study";
import type { Request, RequestHandler } from "express";
import { limitRate } from "./rates.ts";
import type { GuardSettings } from "./settings.ts";

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
const tokenOf = (request: Request): string | undefined =>
  /^Bearer +(.+)$/i.exec(request.get("Authorization") ?? "")?.[1];

export function needsToken(path: string): boolean {
  return /^\/(v1|metrics)(\/|$)/.test(path);
}

/**
 * An address that sends too many wrong tokens is refused even the right one, or it could go on guessing. Spared are
 * this machine and addresses that have had it right before: one stale script must not lock its neighbours out.
 */
export function requireToken(token: string, settings: GuardSettings): RequestHandler[] {
  const expected = digest(token);
  const known = new Set<string | undefined>(["127.0.0.1", "::1", "::ffff:127.0.0.1"]);
  // Digests are compared, so that the time taken tells nothing of the token, not even its length.
  const isRight = (request: Request): boolean => timingSafeEqual(digest(tokenOf(request) ?? ""), expected);
  const isNoGuess = (request: Request): boolean => !tokenOf(request) || (known.has(request.ip) && isRight(request));

  const check: RequestHandler = (request, response, next) => {
    if (isRight(request)) {
      known.add(request.ip);
      return next();
    }
    response.set("WWW-Authenticate", "Bearer");
    throw new HstarError({
      code: "unauthorized",
      status: 401,
      message: tokenOf(request) ? "The server did not accept this token." : "This server needs a token.",
      remedy: "Set HSTAR_TOKEN to the token of `hstar serve`, or send it as `Authorization: Bearer TOKEN`.",
    });
  };
  return [limitRate("wrongTokensPerMinute", settings, isNoGuess), check];
}
