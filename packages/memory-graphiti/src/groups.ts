import { randomUUID } from "node:crypto";
import { type Finding, isMemoryError, MemoryError } from "@casemem/core";
import { cutShort, waitUntil } from "@casemem/core/internal";
import { type ServiceClient, type ServiceSettings, serviceId } from "@casemem/core/service";
import { z } from "zod";

const LIST_CAP = 1_000_000;
const STALLED = "Graphiti did not work through its queue within settleMs.";
const REVIVE =
  "If it is only busy, raise settleMs. Otherwise restart it, with neo4j<6 installed: under version 6 of that package the first message kills its worker.";
const SUCCESS = z.object({ success: z.literal(true) });

export interface Episode {
  uuid: string;
  content: string;
  source_description: string;
}

/** Never with a `uuid`: a new one kills the server's only worker, behind a 202. */
export interface Message {
  name: string;
  content: string;
  timestamp: Date;
  source_description: string;
}

const EPISODES = z.array(z.object({ uuid: z.string(), content: z.string(), source_description: z.string() }));

export async function enqueue(client: ServiceClient, group: string, messages: Message[]): Promise<void> {
  await client.call({
    method: "POST",
    path: "/messages",
    body: {
      group_id: group,
      messages: messages.map((message) => ({ ...message, role_type: "user", role: null })),
    },
    reply: SUCCESS.validate,
  });
}

export async function listEpisodes(client: ServiceClient, group: string): Promise<Episode[]> {
  const episodes = await client.call({
    method: "GET",
    path: `/episodes/${group}?last_n=${LIST_CAP}`,
    reply: EPISODES.validate,
  });
  if (episodes.length >= LIST_CAP) throw cutShort("Graphiti cannot page through a million episodes");
  return episodes;
}

async function deleteGroup(client: ServiceClient, group: string): Promise<number> {
  const before = new Set((await listEpisodes(client, group)).map(({ uuid }) => uuid));
  await client.call({ method: "DELETE", path: `/group/${group}`, reply: SUCCESS.validate });
  if ((await listEpisodes(client, group)).some(({ uuid }) => before.has(uuid))) {
    throw new MemoryError(
      "UNSUPPORTED",
      "Graphiti reported a deletion and kept the episodes, as it does on FalkorDB. Run it on Neo4j.",
    );
  }
  return before.size;
}

/**
 * Sends a marker through the queue, waits for it and deletes it. One worker takes the queue in order, so by then
 * every earlier message, of any process, has arrived. Resolves to false if that takes more than `settleMs`.
 */
async function drainQueue(client: ServiceClient, { namespace, settleMs }: ServiceSettings): Promise<boolean> {
  const marker = serviceId(namespace, randomUUID());
  await enqueue(client, marker, [
    { name: "marker", content: "marker", timestamp: new Date(0), source_description: "casemem" },
  ]);
  try {
    await waitUntil(settleMs, STALLED, async () => (await listEpisodes(client, marker)).length > 0);
  } catch (error) {
    if (isMemoryError(error) && error.message === STALLED) return false;
    throw error;
  }
  await deleteGroup(client, marker);
  return true;
}

export async function eraseGroups(
  client: ServiceClient,
  settings: ServiceSettings,
  groups: string[],
): Promise<number> {
  // Messages still queued would arrive after the deletion.
  if (!(await drainQueue(client, settings)))
    throw new MemoryError("UNAVAILABLE", `${STALLED} Nothing was erased. ${REVIVE}`);
  let count = 0;
  for (const group of groups) count += await deleteGroup(client, group);
  return count;
}

/** The health check and every read pass with a dead worker, so only a message can tell. */
export async function workerFindings(client: ServiceClient, settings: ServiceSettings): Promise<Finding[]> {
  if (await drainQueue(client, settings)) return [];
  return [
    { severity: "error", problem: `${STALLED} If its worker has died, every write is lost.`, remedy: REVIVE },
  ];
}
