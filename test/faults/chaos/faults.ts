import assert from "node:assert/strict";
import type { Member, Rig } from "./rig.ts";

export interface Fault {
  readonly kind: string;
  /** One target suffers one fault at a time. */
  readonly target: string;
  strike(): unknown;
  mend(): unknown;
}

function faultsOfMember(target: string, member: Member): Fault[] {
  const signal = (name: NodeJS.Signals) => member.process.kill(name);
  const restartAfter = (ending: object) => async () => {
    const { code, signal, stderr } = await member.process.exited;
    assert.deepEqual({ code, signal }, ending, `${target} ended with ${code ?? signal}:\n${stderr}`);
    await member.restart();
  };
  return [
    { kind: "kill", strike: () => signal("SIGKILL"), mend: restartAfter({ code: null, signal: "SIGKILL" }) },
    { kind: "drain", strike: () => signal("SIGTERM"), mend: restartAfter({ code: 0, signal: null }) },
    { kind: "freeze", strike: () => signal("SIGSTOP"), mend: () => signal("SIGCONT") },
    ...Object.entries(member.links).flatMap(([server, link]) => [
      { kind: `reset link to ${server}`, strike: link.reset, mend: link.mend },
      { kind: `silence link to ${server}`, strike: link.silence, mend: link.mend },
    ]),
  ].map((fault) => ({ ...fault, target }));
}

/** Every fault that the rig can suffer, grouped by kind. */
export function faultsOf({ servers: { postgres, redis }, members }: Rig): Fault[][] {
  const faults: Fault[] = [
    { kind: "restart", target: "postgres", strike: postgres.stop, mend: postgres.start },
    { kind: "crash", target: "postgres", strike: postgres.crash, mend: postgres.start },
    { kind: "restart empty", target: "redis", strike: redis.crash, mend: redis.start },
    ...Object.entries(members).flatMap(([target, member]) => faultsOfMember(target, member)),
  ];
  const kinds = new Set(faults.map(({ kind }) => kind));
  return [...kinds].map((kind) => faults.filter((fault) => fault.kind === kind));
}
