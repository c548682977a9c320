import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { createKey } from "@casemem/server";
import { SERVER_SECRET, startServe, whenListening } from "@casemem/test-support/serve";
import { DOMAIN, TENANT } from "../corpus.js";
import { TOP } from "../peers/peer.js";
import { figure, printTable, speedUp, verdict } from "../report.js";
import { type BackendName, fill, open, withDatabase } from "../rigs.js";
import { databases, questionAt, type Settings } from "../settings.js";
import { interleave, median } from "../timing.js";

const SIZE = 10_000;
const CONNECTIONS = 16;
const BURST = 800;
const ENTITY = "asker";
const PEERS = join(import.meta.dirname, "../server-peers.js");

/** Gives a task that asks a burst of questions, and fails on any status but 200. */
function burstTo(url: string, key: string, settings: Settings): (round: number) => Promise<unknown> {
  const agent = new Agent({ keepAlive: true });
  const options = { agent, method: "POST", headers: { authorization: `Bearer ${key}` } };
  const scope = { tenantId: TENANT, entityIds: [ENTITY], domain: DOMAIN, limit: TOP };
  async function askOne(question: string): Promise<void> {
    const sent = request(`${url}/casemem/v1/query`, options).end(JSON.stringify({ ...scope, question }));
    const [response] = await once(sent, "response");
    await once(response.resume(), "end");
    if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}.`);
  }
  return (round) =>
    Promise.all(
      Array.from({ length: CONNECTIONS }, async (_, first) => {
        for (let i = first; i < BURST; i += CONNECTIONS)
          await askOne(questionAt(settings, round * BURST + i));
      }),
    );
}

async function firstAnswerMs(url: string, question: string, ...key: string[]): Promise<number> {
  const { stdout } = await promisify(execFile)(process.execPath, [
    PEERS,
    "first",
    url,
    ENTITY,
    question,
    ...key,
  ]);
  const { ms, hits } = JSON.parse(stdout);
  if (hits === 0) throw new Error("A first question found nothing.");
  return ms;
}

function measure(name: BackendName, settings: Settings): Promise<string[]> {
  return withDatabase(name, async (url) => {
    await using store = await open(url);
    await fill(store, settings.corpus.memories(ENTITY, SIZE));
    const { key } = await createKey({ tenantId: TENANT, can: ["read"] }, { secret: SERVER_SECRET });
    await using ours = await startServe({ CASEMEM_URL: url });
    await using bare = await whenListening(spawn(process.execPath, [PEERS, "bare", url]));
    const burstMs = await interleave(
      { ours: burstTo(ours.url, key, settings), bare: burstTo(bare.url, key, settings) },
      { rounds: 15, warmUp: 5 },
    );
    const share = burstMs.bare / burstMs.ours;
    const perSecond = (ms: number): string => figure((BURST * 1000) / ms);

    const [remote, direct]: [number[], number[]] = [[], []];
    for (let round = 0; round < 7; round++) {
      remote.push(await firstAnswerMs(`casemem+${ours.url}`, questionAt(settings, round), key));
      direct.push(await firstAnswerMs(url, questionAt(settings, round)));
    }
    return [
      name,
      `${verdict(`${figure(share)}×`, share >= 0.5)} (${perSecond(burstMs.ours)} / ${perSecond(burstMs.bare)})`,
      speedUp(median(remote), median(direct), name === "postgres" ? 5 : 0),
    ];
  });
}

export async function server(settings: Settings): Promise<void> {
  const rows: string[][] = [];
  for (const name of databases(settings)) rows.push(await measure(name, settings));
  printTable(
    "The server, on a scope of 10k: targets 0.5× and, on Postgres, 5×",
    [
      "Backend",
      "Questions a second (ours / a bare handler)",
      "A new process's first answer (remote / direct, ms)",
    ],
    rows,
  );
}
