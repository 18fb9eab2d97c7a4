import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";

type ReadFile = (path: string) => string | null;

const readIfThere: ReadFile = (path) => (existsSync(path) ? readFileSync(path, "utf8") : null);

/** The tightest CPU quota on this process's control group or any above it, in CPUs. Node 20 does not look. */
function quotaOf(read: ReadFile): number {
  const ratio = (quota?: string | null, period?: string | null): number =>
    Number(quota) > 0 && Number(period) > 0 ? Number(quota) / Number(period) : Infinity;
  let cpus = ratio(read("/sys/fs/cgroup/cpu/cpu.cfs_quota_us"), read("/sys/fs/cgroup/cpu/cpu.cfs_period_us"));
  for (let group = /^0::(\/.*)$/m.exec(read("/proc/self/cgroup") ?? "")?.[1] ?? "/"; ; group = dirname(group)) {
    cpus = Math.min(cpus, ratio(...(read(join("/sys/fs/cgroup", group, "cpu.max")) ?? "").split(" ")));
    if (group === dirname(group)) return cpus;
  }
}

/** The least of what the affinity mask, a container's quota and SLURM allow. */
export function allottedCpus(
  env: NodeJS.ProcessEnv,
  visible: number = availableParallelism(),
  read: ReadFile = readIfThere,
): number {
  const slurm = Number(env.SLURM_CPUS_PER_TASK) || Number(env.SLURM_CPUS_ON_NODE) || Infinity;
  return Math.max(1, Math.min(visible, slurm, Math.ceil(quotaOf(read))));
}
