// No container engine is needed: the image is laid out as the Dockerfile says, and the services' commands run natively.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { HstarClient } from "@hstar/client";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { cleanEnvironment, dist } from "../support/cli.ts";
import { root, tempFolder } from "../support/folders.ts";
import { startProcess } from "../support/processes.ts";
import { findRedis } from "../support/server-programs.ts";
import { canStartServers, freePort, freshDatabase } from "../support/servers.ts";
import { lqSweep, runSweep } from "../support/sweeps.ts";

const SECRETS = { HSTAR_TOKEN: "a-token-for-this-test", POSTGRES_PASSWORD: "first", REDIS_PASSWORD: "second" };
const read = (name) => readFileSync(join(root, name), "utf8");

function compose(secrets) {
  const args = ["--file", join(root, "docker-compose.yml"), "--env-file", "/dev/null", "config", "--quiet"];
  return spawnSync("docker-compose", args, { env: { PATH: process.env.PATH, ...secrets }, encoding: "utf8" });
}

const hasCompose = !compose(SECRETS).error;
if (!hasCompose) console.warn("NOT VALIDATED: docker-compose.yml, since docker-compose is not on the PATH.");

test.skipIf(!hasCompose)("the compose file is valid, and no secret has a default", () => {
  expect(compose(SECRETS)).toMatchObject({ status: 0, stderr: "" });
  for (const name of Object.keys(SECRETS)) {
    expect(compose({ ...SECRETS, [name]: "" })).toMatchObject({ status: 1, stderr: expect.stringContaining(name) });
  }
});

/** The files of the image's last stage, and a PATH on which they are `hstar`. */
function layOutImage() {
  const image = tempFolder();
  for (const [, paths] of read("Dockerfile").matchAll(/^COPY --from=build (.+)$/gm)) {
    const sources = paths.split(" ");
    const target = sources.pop();
    for (const source of sources) {
      const from = source === "/source/dist" ? dist : source.replace("/source", root);
      cpSync(from, join(image, target, target.endsWith("/") ? basename(source) : ""), { recursive: true });
    }
  }
  const [, program] = /ln -s (\S+)/.exec(read("Dockerfile"));
  mkdirSync(join(image, "bin"));
  symlinkSync(join(image, program), join(image, "bin/hstar"));
  return join(image, "bin") + delimiter + process.env.PATH;
}

test.skipIf(!canStartServers)("the services' commands, and the sbatch script, make a working cluster", async () => {
  const [apiPort, redisPort, DATABASE_URL] = await Promise.all([freePort(), freePort(), freshDatabase()]);
  const text = read("docker-compose.yml")
    .replace(/\$\{(\w+)[^}]*\}/g, (_, name) => SECRETS[name] ?? "")
    .replace("@redis:6379", `@127.0.0.1:${redisPort}`)
    .replaceAll("0.0.0.0", "127.0.0.1")
    .replaceAll("7420", `${apiPort}`);
  const { api, worker, redis } = parse(text, { merge: true }).services;
  const [PATH, cwd] = [layOutImage(), tempFolder()];
  const optionsOf = ({ environment }) => ({ cwd, env: cleanEnvironment({ ...environment, DATABASE_URL, PATH }) });
  const isHealthy = (service) => {
    const [, command, ...args] = service.healthcheck.test;
    return spawnSync(command, args, optionsOf(service)).status === 0;
  };
  expect([isHealthy(api), isHealthy(worker)]).toEqual([false, false]);

  const { path, env } = findRedis();
  const redisArgs = [...redis.command.slice(1), "--bind", "127.0.0.1", "--port", `${redisPort}`];
  await startProcess(path, redisArgs, { cwd, env }).waitForOutput(/Ready to accept/);
  const serving = startProcess("hstar", [...api.command, "--port", `${apiPort}`], optionsOf(api));
  const working = startProcess("hstar", worker.command, optionsOf(worker));
  await Promise.all([serving.waitForOutput(/listening/), working.waitForOutput(/worker ready/)]);
  expect([isHealthy(api), isHealthy(worker)]).toEqual([true, true]);

  const client = new HstarClient({ url: `http://127.0.0.1:${apiPort}`, token: SECRETS.HSTAR_TOKEN });
  expect((await runSweep(client, lqSweep())).state).toBe("completed");
  working.kill("SIGTERM");
  await working.exited;

  const { id } = await client.submit(lqSweep({ seed: 2 }));
  const HSTAR_SECRETS = join(cwd, "cluster.env");
  writeFileSync(HSTAR_SECRETS, `DATABASE_URL='${DATABASE_URL}'\nREDIS_URL='${worker.environment.REDIS_URL}'\n`);
  const slurm = cleanEnvironment({ PATH, HSTAR_SECRETS, HSTAR_IDLE_SECONDS: "1", SLURM_CPUS_PER_TASK: "1" });
  const job = startProcess("bash", [join(root, "deploy/worker.sbatch")], { cwd, env: slurm });
  expect((await job.exited).code).toBe(0);
  expect((await client.sweep(id)).state).toBe("completed");
});
