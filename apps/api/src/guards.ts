import { createHash, timingSafeEqual } from "node:crypto";
import { HstarError } from "@hstar/study";
import type { RequestHandler } from "express";

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** Compares digests, so that the time taken tells nothing of the token, not even its length. */
export function requireToken(token: string): RequestHandler {
  const expected = digest(token);
  return (request, _response, next) => {
    const given = /^Bearer +(.+)$/i.exec(request.get("Authorization") ?? "")?.[1];
    if (given !== undefined && timingSafeEqual(digest(given), expected)) return next();
    throw new HstarError({
      code: "unauthorized",
      status: 401,
      message: given === undefined ? "This server needs a token." : "The server did not accept this token.",
      remedy: "Set HSTAR_TOKEN to the token of `hstar serve`, or send it as `Authorization: Bearer TOKEN`.",
    });
  };
}
