import { randomBytes } from "node:crypto";

export function freshToken(): string {
  return randomBytes(24).toString("base64url");
}

export function tokenFromEnv(): string | null {
  return process.env.HSTAR_TOKEN?.trim() || null;
}
