// Times the studies alone, on one thread and by CPU time: against NumPy, Numba and C, and then where they have no peer.
import { compare, timeAlone } from "./races/compare.ts";
import { startPeers } from "./races/peers.ts";
import { RACES, UNRIVALLED } from "./races/workloads.ts";

const peers = startPeers();
await compare(RACES, peers);
for (const peer of peers) peer.stop();
timeAlone(UNRIVALLED);
