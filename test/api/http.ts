import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { text as readText } from "node:stream/consumers";
import { expect } from "vitest";

export interface CallOptions {
  body?: string | Buffer | object;
  /** An undefined one is left out. */
  headers?: Record<string, string | undefined>;
}

/** Sends a line such as "GET /healthz" with the token. Not with fetch, which will not set Host. */
export async function call({ url, token }: { url: string; token: string }, line: string, options: CallOptions = {}) {
  const [method, path] = line.split(" ");
  const all = { Authorization: `Bearer ${token}`, ...options.headers };
  const headers = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  const { body = "" } = options;
  const sent = request(url, { method, path, headers });
  sent.end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  const text = await readText(response);
  const type = response.headers["content-type"]?.split(";")[0] ?? "";
  const json = type.endsWith("json") && text ? JSON.parse(text) : undefined;
  return { status: response.statusCode, headers: response.headers, type, text, json };
}

type Answer = Awaited<ReturnType<typeof call>>;

export function expectProblem(answer: Answer, status: number, code: string, detail: string | RegExp = /\w/) {
  const words = expect.stringMatching(/\w/);
  expect(answer.json).toMatchObject({ type: "about:blank", title: words, status, code, remedy: words });
  expect(answer.json.detail).toMatch(detail);
  expect([answer.status, answer.type]).toEqual([status, "application/problem+json"]);
}
