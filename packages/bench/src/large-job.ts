// One new process that searches a large tenant, in turns with the engine's own search. The questions come on stdin.
import { readFileSync } from "node:fs";
import { DOMAIN, TENANT } from "./corpus.js";
import { peakMegabytes } from "./peak-memory.js";
import { type BareTable, TOP } from "./peers/peer.js";
import { type BackendName, open, peerOf } from "./rigs.js";
import { timed } from "./timing.js";

const [name, url, folder] = process.argv.slice(2) as [BackendName, string, string];
const questions: string[] = JSON.parse(readFileSync(0, "utf8"));
const peer = await peerOf(name, url, folder);
await using store = await open(url);
const times = { ours: [] as number[], engine: [] as number[] };
for (const question of questions) {
  const request = { tenantId: TENANT, entityIds: "all", domains: [DOMAIN], question, limit: TOP } as const;
  times.ours.push(await timed(() => store.search(request)));
  times.engine.push(await timed(() => (peer.bare as BareTable).search(question)));
}
await peer.close();
console.log(JSON.stringify({ ...times, megabytes: peakMegabytes() }));
