import { randomUUID } from "node:crypto";
import { MemoryError } from "@casemem/core";
import {
  cutShort,
  type ServiceClient,
  type ServiceSettings,
  serviceId,
  waitUntil,
} from "@casemem/core/service";
import { z } from "zod";

const LIST_CAP = 1_000_000;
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
 * Messages still queued, by any process, would arrive after a deletion. One worker takes the queue in
 * order, so once a marker sent now has arrived, so has everything before it.
 */
export async function eraseGroups(
  client: ServiceClient,
  settings: ServiceSettings,
  groups: string[],
): Promise<number> {
  const marker = serviceId(settings.namespace, randomUUID());
  await enqueue(client, marker, [
    { name: "marker", content: "marker", timestamp: new Date(0), source_description: "casemem" },
  ]);
  await waitUntil(
    settings.settleMs,
    "Graphiti has not worked through its queue, so nothing was erased. Raise settleMs, or restart it if its worker has died, then erase again.",
    async () => (await listEpisodes(client, marker)).length > 0,
  );
  let count = 0;
  for (const group of groups) count += await deleteGroup(client, group);
  await deleteGroup(client, marker);
  return count;
}
