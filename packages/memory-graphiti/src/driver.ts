import { type EntityKey, type Finding, MemoryError } from "@casemem/core";
import {
  decodeEnvelope,
  type Envelope,
  encodeEnvelope,
  type ServiceDriver,
  type ServiceEntry,
  type ServiceSettings,
  serviceId,
} from "@casemem/core/service";
import { z } from "zod";
import { GraphitiClient } from "./client.js";
import { enqueue, eraseGroups, listEpisodes, workerFindings } from "./groups.js";

/** What the server puts before the text of a message from a user with no role. */
const SPEAKER_PREFIX = "(user): ";

const TIME = z
  .string()
  .refine((time) => !Number.isNaN(Date.parse(time)))
  .nullish();
const FACT = z.object({
  uuid: z.string(),
  fact: z.string(),
  episodes: z.array(z.string()),
  valid_at: TIME,
  invalid_at: TIME,
  expired_at: TIME,
});
const FACTS = z.object({ facts: z.array(FACT) });

const QUEUE_IS_VOLATILE: Finding = {
  severity: "warning",
  problem:
    "Graphiti acknowledges a write before it stores it. A restart or one failed model call loses its queue, while it still reports as healthy.",
  remedy: "Watch the server's log, and keep what must not be lost in a durable backend.",
  lacks: "durable",
};
const DOMAINS_UNKNOWN: Finding = {
  severity: "warning",
  problem: "No domains are declared, so eraseEntity is not offered.",
  remedy: "List every domain in use: ?domains=chat,billing in the URL, or the domains option.",
};

/** A fact takes the fields of the first memory that it came from, and adds its own dates. */
function factEntry(
  fact: z.infer<typeof FACT>,
  sources: [Envelope, ...Envelope[]],
  rank: number,
): ServiceEntry {
  const toIso = (time: string | null | undefined): string | null =>
    time ? new Date(time).toISOString() : null;
  const attributes = JSON.stringify({
    ...JSON.parse(sources[0].attributes),
    graphiti: {
      validAt: toIso(fact.valid_at),
      invalidAt: toIso(fact.invalid_at),
      expiredAt: toIso(fact.expired_at),
      sourceMemoryIds: sources.map(({ memoryId }) => memoryId),
    },
  });
  return {
    envelope: { ...sources[0], memoryId: fact.uuid, attributes },
    text: () => fact.fact,
    score: 1 / (rank + 1),
  };
}

export function graphitiDriver(
  settings: ServiceSettings,
  domains: readonly string[] | undefined,
): ServiceDriver {
  const client = new GraphitiClient(settings);
  const groupOf = ({ tenantId, entityId }: EntityKey, domain: string): string =>
    serviceId(settings.namespace, tenantId, entityId, domain);

  return {
    capabilities: [
      "erase-domain",
      ...(domains ? ["erase-entity" as const] : []),
      "complete-erasure",
      "semantic-search",
    ],
    findings: domains ? [QUEUE_IS_VOLATILE] : [QUEUE_IS_VOLATILE, DOMAINS_UNKNOWN],
    searchCap: 2000,
    // Not the health check, which passes without the graph database.
    probe: () => listEpisodes(client, serviceId(settings.namespace)),
    examine: () => workerFindings(client, settings),

    check({ domain }) {
      if (domains && !domains.includes(domain)) {
        throw new MemoryError(
          "INVALID_INPUT",
          `The domain ${JSON.stringify(domain)} is not among the declared domains, so eraseEntity would miss it. Add it to the list.`,
        );
      }
    },

    async write(entity, writes) {
      for (const domain of new Set(writes.map((write) => write.domain))) {
        const messages = writes
          .filter((write) => write.domain === domain)
          .map((write) => ({
            name: write.memoryId,
            content: write.text,
            timestamp: new Date(write.createdAt),
            source_description: encodeEnvelope(write),
          }));
        await enqueue(client, groupOf(entity, domain), messages);
      }
      return writes.map(({ memoryId }) => memoryId);
    },

    async list(scope) {
      return (await listEpisodes(client, groupOf(scope, scope.domain))).map(
        ({ content, source_description }) => {
          if (!content.startsWith(SPEAKER_PREFIX)) throw client.malformed();
          return {
            envelope: decodeEnvelope(source_description),
            text: () => content.slice(SPEAKER_PREFIX.length),
          };
        },
      );
    },

    async search(scope, { question, size, accepts }) {
      const group = groupOf(scope, scope.domain);
      const { facts } = await client.call({
        method: "POST",
        path: "/search",
        safe: true,
        body: { group_ids: [group], query: question, max_facts: size },
        reply: FACTS.validate,
      });
      // A fact names no group, so it counts only through the episodes of this one.
      const episodes = facts.length > 0 ? await listEpisodes(client, group) : [];
      const envelopes = new Map(episodes.map(({ uuid, source_description }) => [uuid, source_description]));
      const entries = facts.flatMap((fact, rank) => {
        const known = fact.episodes.filter((uuid) => envelopes.has(uuid));
        const [first, ...others] = known.map((uuid) => decodeEnvelope(envelopes.get(uuid))).filter(accepts);
        return first ? [factEntry(fact, [first, ...others], rank)] : [];
      });
      return { entries, complete: facts.length < size };
    },

    erase({ domain, ...entity }) {
      const groups = (domain === undefined ? (domains ?? []) : [domain]).map((each) => groupOf(entity, each));
      return eraseGroups(client, settings, groups);
    },
  };
}
