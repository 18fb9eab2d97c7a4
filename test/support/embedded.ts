import { HstarClient } from "@hstar/client";
import { type Environment, spawnHstar } from "./cli.ts";
import { tempFolder } from "./folders.ts";

/** An embedded `hstar serve`, ended when the test finishes. */
export async function startEmbedded(args: string[] = [], options: { cwd?: string; env?: Environment } = {}) {
  const { cwd = tempFolder() } = options;
  const token = "test-token";
  const serve = spawnHstar(["serve", "--port", "0", ...args], { cwd, env: { HSTAR_TOKEN: token, ...options.env } });
  const [, url] = await serve.waitForOutput(/hstar is listening on (\S+)\n/);
  return {
    url,
    token,
    cwd,
    serve,
    client: new HstarClient({ url, token }),
    env: { HSTAR_SERVER: url, HSTAR_TOKEN: token },
  };
}
