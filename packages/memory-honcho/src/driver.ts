import { type EntityKey, MemoryError } from "@casemem/core";
import { mapConcurrently, readAllPages } from "@casemem/core/internal";
import {
  decodeEnvelope,
  type Envelope,
  ServiceClient,
  type ServiceDriver,
  type ServiceEntry,
  type ServiceScope,
  type ServiceSettings,
} from "@casemem/core/service";
import { Deriver } from "./deriver.js";
import { eraseSessions, eraseWorkspace } from "./erase.js";
import { labelsOf, PAGE_SIZE, Workspace } from "./workspace.js";

const MOST_CHARACTERS = 25_000;

export function honchoDriver(settings: ServiceSettings): ServiceDriver {
  const client = new ServiceClient(settings);
  const deriver = new Deriver(settings.settleMs);
  const workspaceOf = (entity: EntityKey): Workspace => new Workspace(client, settings, entity);

  async function liveEnvelopes(scope: ServiceScope): Promise<[sessionId: string, envelope: Envelope][]> {
    const workspace = workspaceOf(scope);
    const sessions = await readAllPages(PAGE_SIZE, (index) => workspace.liveSessions(labelsOf(scope), index));
    return sessions.map(({ id, metadata }) => [id, decodeEnvelope(metadata.casemem)]);
  }

  return {
    // No read-your-writes: Honcho embeds a message after it has replied, and never says when that is done.
    capabilities: [
      "erase-domain",
      "erase-case",
      "erase-entity",
      "erase-by-id",
      "complete-erasure",
      "durable",
      "expiry",
      "semantic-search",
    ],
    findings: [],
    searchCap: Number.POSITIVE_INFINITY,
    probe: () => workspaceOf({ tenantId: "", entityId: "" }).liveSessions({}, 0),

    check({ text }) {
      if (text.length > MOST_CHARACTERS && [...text].length > MOST_CHARACTERS) {
        throw new MemoryError("INVALID_INPUT", "text is over Honcho's limit of 25,000 characters. Split it.");
      }
    },

    async write(entity, writes) {
      const workspace = workspaceOf(entity);
      await workspace.prepare();
      await mapConcurrently(writes, (write) => workspace.add(write));
      return writes.map(({ memoryId }) => memoryId);
    },

    async list(scope) {
      const workspace = workspaceOf(scope);
      return (await liveEnvelopes(scope)).map(([id, envelope]) => ({
        envelope,
        text: () => workspace.textOf(id),
      }));
    },

    // Searching named sessions keeps deleted ones out, and leaving out those found gets past the cap of 100.
    async search(scope, { question, size, accepts }) {
      const unfound = new Map((await liveEnvelopes(scope)).filter(([, envelope]) => accepts(envelope)));
      const entries: ServiceEntry[] = [];
      while (unfound.size > 0 && entries.length < size) {
        const limit = Math.min(size - entries.length, PAGE_SIZE);
        const hits = await workspaceOf(scope).search(question, limit, labelsOf(scope), [...unfound.keys()]);
        for (const { session_id: id, content } of hits) {
          const envelope = unfound.get(id);
          if (!envelope) throw client.malformed();
          unfound.delete(id);
          entries.push({ envelope, text: () => content, score: 1 / (entries.length + 1) });
        }
        if (hits.length < limit) return { entries, complete: true };
      }
      return { entries, complete: unfound.size === 0 };
    },

    erase(target) {
      const labels = labelsOf(target);
      return Object.keys(labels).length === 0
        ? eraseWorkspace(workspaceOf(target), deriver)
        : eraseSessions(workspaceOf(target), labels, deriver);
    },
  };
}
