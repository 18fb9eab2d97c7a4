import { beforeAll, describe, expect, test } from "vitest";
import { hstar, spawnHstar } from "../support/cli.ts";
import type { RunningProcess } from "../support/processes.ts";
import { freshDatabase, hasServers, sharedRedisUrl } from "../support/servers.ts";
import { lqSweep } from "../support/sweeps.ts";
import { until } from "../support/until.ts";
import { type CallOptions, call, expectProblem } from "./http.ts";

describe.skipIf(!hasServers)("a server behind a proxy, with a token of its own making and no worker", () => {
  let serve: RunningProcess;
  let api: { url: string; token: string };
  beforeAll(async () => {
    const env = {
      DATABASE_URL: await freshDatabase(),
      REDIS_URL: sharedRedisUrl(),
      HSTAR_ALLOWED_HOSTS: "hstar.example.org",
      HSTAR_PROXIES: "1",
      HSTAR_MAX_REQUESTS_PER_MINUTE: "20",
      HSTAR_MAX_SUBMISSIONS_PER_MINUTE: "2",
      HSTAR_MAX_WRONG_TOKENS_PER_MINUTE: "3",
      HSTAR_MAX_EVENT_STREAMS: "1",
    };
    serve = spawnHstar(["serve", "--port", "0"], { env });
    const [, url] = await serve.waitForOutput(/listening on (\S+)\n/);
    const [, token] = await serve.waitForOutput(/^HSTAR_TOKEN=(\S+)\n/);
    api = { url, token };
  });

  let clients = 0;
  /** The proxy gives each its own address, and so its own counts. */
  function newClient() {
    const address = { "X-Forwarded-For": `192.0.2.${++clients}` };
    return (line: string, headers: CallOptions["headers"] = {}, body?: object) =>
      call(api, line, { headers: { ...address, ...headers }, body });
  }

  test("only the whole token, as a bearer token, lets a request in", async () => {
    const { token } = api;
    for (const Authorization of [undefined, "Bearer", token, `Bearer ${token}x`, `Bearer ${token.slice(0, -1)}`]) {
      const answer = await newClient()("GET /v1/sweeps", { Authorization });
      expectProblem(answer, 401, "unauthorized");
      expect(answer.headers["www-authenticate"]).toBe("Bearer");
    }
    expect((await newClient()("GET /v1/sweeps", { Authorization: `bearer ${token}` })).status).toBe(200);
  });

  test("wrong tokens are throttled, but do not lock out the right one, even from the same address", async () => {
    const send = newClient();
    const wrong = () => send("GET /v1/sweeps", { Authorization: "Bearer stale" });
    for (let i = 0; i < 30; i++) expect((await wrong()).status).toBe(i < 3 ? 401 : 429);
    expectProblem(await wrong(), 429, "rate_limited", "HSTAR_MAX_WRONG_TOKENS_PER_MINUTE");
    expect((await send("GET /v1/sweeps")).status).toBe(200);
  });

  test("requests are counted apart for each address, and with and without the token", async () => {
    const send = newClient();
    for (const line of ["GET /healthz", "GET /v1/studies"]) {
      for (let i = 0; i < 20; i++) expect((await send(line)).status).toBe(200);
      const refused = await send(line);
      expectProblem(refused, 429, "rate_limited", "HSTAR_MAX_REQUESTS_PER_MINUTE");
      expect(Number(refused.headers["retry-after"])).toBeGreaterThan(0);
      expect((await newClient()(line)).status).toBe(200);
    }
  });

  test("too many submissions leave reading alone", async () => {
    const send = newClient();
    for (let i = 0; i < 2; i++) expect((await send("POST /v1/sweeps", {}, lqSweep())).status).toBe(202);
    expectProblem(await send("POST /v1/sweeps", {}, lqSweep()), 429, "rate_limited", "SUBMISSIONS_PER_MINUTE");
    expect((await send("GET /v1/sweeps/latest")).status).toBe(200);
  });

  test("event streams are limited, and a closed one frees its place", async () => {
    const { id } = (await newClient()("POST /v1/sweeps", {}, lqSweep())).json;
    const path = `/v1/sweeps/${id}/events`;
    const open = await fetch(api.url + path, { headers: { Authorization: `Bearer ${api.token}` } });
    expectProblem(await newClient()(`GET ${path}`), 429, "too_many_streams", "HSTAR_MAX_EVENT_STREAMS");
    await open.body?.cancel();
    await until(async () => (await newClient()(`HEAD ${path}`)).status === 200, { interval: 100 });
  });

  test("another site's name or page is refused, even with the token", async () => {
    const send = newClient();
    for (const Host of ["example.com", "localhost.example.com", "127.0.0.1.example.com:7420"])
      expectProblem(await send("GET /healthz", { Host }), 403, "forbidden_host");
    for (const Origin of ["https://example.com", "null", "http://127.0.0.1:1"])
      expectProblem(await send("POST /v1/sweeps", { Origin }, lqSweep()), 403, "forbidden_origin");
    for (const headers of [
      { Host: "localhost:9000", Origin: "http://localhost:9000" },
      { Host: "[::1]:7420" },
      { Host: "HSTAR.example.org" },
      { Origin: "https://hstar.example.org" },
    ]) {
      expect((await send("GET /v1/sweeps", headers)).status).toBe(200);
    }
  });

  test("the log has a JSON line for a request, and the token is not in it wherever it was sent", async () => {
    const send = newClient();
    const { token } = api;
    for (const path of [`/?token=${token}`, `/${token}`, `/v1/sweeps/${token}`, `/v1/sweeps?${token}`])
      await send(`GET ${path}`, { Cookie: token, Referer: `${api.url}/#${token}` });
    await send("PUT /readyz");
    const [line] = await serve.waitForOutput(/^.*"PUT".*\n/m);
    const fields = { level: "info", route: "/readyz", status: 405, code: "method_not_allowed" };
    expect(JSON.parse(line)).toMatchObject({ ...fields, address: `192.0.2.${clients}` });
    expect(serve.stderr).not.toContain(token);
  });
});

test.each([
  ["HSTAR_MAX_CELLS", "1,000"],
  ["HSTAR_MAX_EVENT_STREAMS", "0"],
  ["HSTAR_ALLOWED_HOSTS", "https://hstar.example.org"],
])("%s=%s is refused by name", async (name, value) => {
  const { code, stderr } = await hstar(["serve", "--port", "0"], { env: { [name]: value } });
  expect([code, stderr]).toEqual([2, expect.stringContaining(name)]);
});
