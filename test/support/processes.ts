import { type SpawnOptions, spawn } from "node:child_process";
import { onFinish } from "./cleanup.ts";
import { until } from "./until.ts";

export interface Exit {
  /** Null if a signal ended the process. */
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

export interface RunningProcess {
  readonly pid: number;
  /** The output so far. */
  readonly stdout: string;
  readonly stderr: string;
  readonly exited: Promise<Exit>;
  kill(signal?: NodeJS.Signals): void;
  /** Waits for a match in stderr or stdout; fails, showing both, if the process ends first. */
  waitForOutput(pattern: RegExp): Promise<RegExpMatchArray>;
}

interface ProcessOptions extends Pick<SpawnOptions, "cwd" | "env" | "uid" | "gid"> {
  input?: string | Uint8Array;
}

const liveGroups = new Set<number>();

function killGroup(pid: number): void {
  if (!liveGroups.delete(pid)) return;
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // Every member has ended already.
  }
}

// Each process leads a group, so that its children end with it. Ctrl-C does not reach those groups by itself.
process.once("exit", () => liveGroups.forEach(killGroup));
for (const signal of ["SIGINT", "SIGTERM"] as const) {
  process.once(signal, () => {
    liveGroups.forEach(killGroup);
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  });
}

/** Starts a program, which is killed with its children when the test finishes. */
export function startProcess(command: string, args: string[], options: ProcessOptions = {}): RunningProcess {
  const { input, ...spawnOptions } = options;
  const child = spawn(command, args, { ...spawnOptions, detached: true, stdio: "pipe" });
  const { pid } = child;
  if (pid === undefined) {
    child.on("error", () => {});
    throw new Error(`Could not start ${command}.`);
  }
  liveGroups.add(pid);

  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  // A program may exit without reading its input.
  child.stdin.on("error", () => {}).end(input);

  const exited = new Promise<Exit>((resolve) => {
    child.once("close", (code, signal) => {
      killGroup(pid);
      resolve({ code, signal, ...output });
    });
  });
  onFinish(() => {
    killGroup(pid);
    return exited;
  });

  const match = (pattern: RegExp) => output.stderr.match(pattern) ?? output.stdout.match(pattern);
  return {
    pid,
    exited,
    get stdout() {
      return output.stdout;
    },
    get stderr() {
      return output.stderr;
    },
    kill: (signal = "SIGTERM") => void child.kill(signal),
    async waitForOutput(pattern) {
      await until(() => match(pattern) || !liveGroups.has(pid), { interval: 10 }).catch(() => {});
      const found = match(pattern);
      if (found) return found;
      throw new Error(`${[command, ...args].join(" ")} never printed ${pattern}:\n${output.stdout}${output.stderr}`);
    },
  };
}

/** Runs a program that must succeed, and returns its stdout. */
export async function runProcess(command: string, args: string[], options?: ProcessOptions): Promise<string> {
  const { code, signal, stdout, stderr } = await startProcess(command, args, options).exited;
  if (code !== 0) throw new Error(`${[command, ...args].join(" ")} ended with ${code ?? signal}:\n${stdout}${stderr}`);
  return stdout;
}
