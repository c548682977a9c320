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

const CONNECTIONS = 16;
const BURST = 160;
/** Entities, and their memories. A question to the small one costs so little that the server's own work shows. */
const SCOPES = { small: 100, large: 10_000 };
const PEERS = join(import.meta.dirname, "../server-peers.js");

/** Gives a task that asks a burst of questions, and fails on any status but 200. */
function burstTo(
  url: string,
  key: string,
  entityId: string,
  settings: Settings,
): (round: number) => Promise<unknown> {
  const agent = new Agent({ keepAlive: true });
  const options = { agent, method: "POST", headers: { authorization: `Bearer ${key}` } };
  const scope = { tenantId: TENANT, entityIds: [entityId], domain: DOMAIN, limit: TOP };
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
    "large",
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
    for (const [entityId, size] of Object.entries(SCOPES))
      await fill(store, settings.corpus.memories(entityId, size));
    const { key } = await createKey({ tenantId: TENANT, can: ["read"] }, { secret: SERVER_SECRET });
    await using ours = await startServe({ CASEMEM_URL: url });
    await using bare = await whenListening(spawn(process.execPath, [PEERS, "bare", url]));
    const shares: string[] = [];
    for (const entityId of Object.keys(SCOPES)) {
      const ms = await interleave(
        {
          ours: burstTo(ours.url, key, entityId, settings),
          bare: burstTo(bare.url, key, entityId, settings),
        },
        { rounds: entityId === "small" ? 40 : 11, warmUp: entityId === "small" ? 20 : 2 },
      );
      const rates = [ms.ours, ms.bare].map((each) => figure((BURST * 1000) / each)).join(" / ");
      shares.push(`${verdict(`${figure(ms.bare / ms.ours)}×`, ms.bare / ms.ours >= 0.5)} (${rates})`);
    }

    const [remote, direct]: [number[], number[]] = [[], []];
    for (let round = 0; round < 5; round++) {
      remote.push(await firstAnswerMs(`casemem+${ours.url}`, questionAt(settings, round), key));
      direct.push(await firstAnswerMs(url, questionAt(settings, round)));
    }
    return [name, ...shares, speedUp(median(remote), median(direct), name === "postgres" ? 5 : 0)];
  });
}

export async function server(settings: Settings): Promise<void> {
  const rows: string[][] = [];
  for (const name of databases(settings)) rows.push(await measure(name, settings));
  printTable(
    "The server: questions a second, target 0.5× (ours / a bare handler); a first answer, 5× on Postgres (remote / direct, ms)",
    ["Backend", "Questions, 100 memories", "Questions, 10k", "First answer, 10k"],
    rows,
  );
}
