// What this process's descendants use, from Linux's /proc.
import { readdirSync, readFileSync } from "node:fs";

export interface Usage {
  cpuSeconds: number;
  /** Resident, of the largest process. */
  peakBytes: number;
}

const TICKS_PER_SECOND = 100;

/** Empty if the process has ended meanwhile. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

function childrenByParent(): Map<number, { pid: number; ticks: number }[]> {
  const children = new Map<number, { pid: number; ticks: number }[]>();
  for (const pid of readdirSync("/proc").map(Number).filter(Number.isInteger)) {
    const fields = read(pid, "stat").split(") ").at(-1)?.split(" ").map(Number) ?? [];
    // Its own time, and that of its children that have ended.
    const ticks = fields.slice(11, 15).reduce((sum, field) => sum + field, 0);
    children.set(fields[1], [...(children.get(fields[1]) ?? []), { pid, ticks }]);
  }
  return children;
}

/** For each program that was started from here, over all its processes and their children. */
export function usageNow(): Map<string, Usage> {
  const children = childrenByParent();
  const usage = new Map<string, Usage>();
  for (const child of children.get(process.pid) ?? []) {
    const name = /postgres|redis|valkey|\b(serve|worker)\b/.exec(read(child.pid, "cmdline"))?.[0];
    const family = [child];
    for (const { pid } of family) family.push(...(children.get(pid) ?? []));
    const peaks = family.map(({ pid }) => 1024 * Number(/VmHWM:\s*(\d+)/.exec(read(pid, "status"))?.[1] ?? 0));
    const ticks = family.reduce((sum, member) => sum + member.ticks, 0);
    if (!name) continue;
    const { cpuSeconds, peakBytes } = usage.get(name) ?? { cpuSeconds: 0, peakBytes: 0 };
    usage.set(name, { cpuSeconds: cpuSeconds + ticks / TICKS_PER_SECOND, peakBytes: Math.max(peakBytes, ...peaks) });
  }
  return usage;
}
