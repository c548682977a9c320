import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { type EntityKey, isMemoryError, MemoryError } from "@casemem/core";
import { waitUntil } from "@casemem/core/internal";
import {
  encodeEnvelope,
  type ServiceClient,
  type ServiceSettings,
  type ServiceWrite,
  serviceId,
} from "@casemem/core/service";
import { z } from "zod";

/** Honcho's largest page, and its largest search. */
export const PAGE_SIZE = 100;
const PEER = "casemem";
const NOTHING_DERIVED = {
  reasoning: { enabled: false },
  summary: { enabled: false },
  dream: { enabled: false },
  peer_card: { use: false, create: false },
};

export interface Session {
  id: string;
  metadata: Record<string, unknown>;
}

interface WorkspaceRow {
  /** Tells a workspace from an earlier one of the same name. */
  created_at: string;
  metadata?: Record<string, unknown> | null;
  configuration: Record<string, unknown>;
}

/** What narrows a listing or a search. It stands in the metadata of both session and message. */
export type Labels = Partial<Record<"domain" | "case" | "memory" | "kind", string>>;

const RECORD = z.record(z.string(), z.unknown());
const SESSION = z.object({ id: z.string(), metadata: RECORD });
const SESSION_PAGE = z.object({ items: z.array(SESSION), total: z.number() });
const MESSAGES = z.array(z.object({ session_id: z.string(), content: z.string() }));
const MESSAGE_PAGE = z.object({ items: MESSAGES });
const WORKSPACE = z.object({
  id: z.string(),
  created_at: z.string(),
  metadata: RECORD.nullish(),
  configuration: RECORD,
});
const WORKSPACE_PAGE = z.object({ items: z.array(WORKSPACE) });

export function labelsOf({
  domain,
  caseId,
  memoryId,
}: {
  domain?: string;
  caseId?: string;
  memoryId?: string;
}): Labels {
  const given = Object.entries({ domain, case: caseId, memory: memoryId });
  return Object.fromEntries(
    given.flatMap(([kind, id]) => (id === undefined ? [] : [[kind, serviceId(kind, id)]])),
  );
}

function derivesNothing({ configuration }: { configuration: Record<string, unknown> }): boolean {
  return Object.entries(NOTHING_DERIVED).every(([key, wanted]) => {
    const actual = configuration[key];
    return RECORD.validate(actual) && isDeepStrictEqual({ ...actual, ...wanted }, actual);
  });
}

/** One entity's workspace, in which each memory is a session with one message. */
export class Workspace {
  readonly #client: ServiceClient;
  readonly #settleMs: number;
  readonly #id: string;
  readonly #path: string;

  constructor(
    client: ServiceClient,
    { namespace, settleMs }: ServiceSettings,
    { tenantId, entityId }: EntityKey,
  ) {
    this.#client = client;
    this.#settleMs = settleMs;
    this.#id = serviceId(namespace, tenantId, entityId);
    this.#path = `/v3/workspaces/${this.#id}`;
  }

  /**
   * Only the listing goes past Honcho's cache. By default the deriver cannot clear that cache, so any other call
   * on a workspace that awaits deletion would leave a stale copy, on which writes fail for five minutes.
   */
  async find(): Promise<WorkspaceRow | undefined> {
    const { items } = await this.#client.call({
      method: "POST",
      path: "/v3/workspaces/list",
      safe: true,
      body: { filters: { id: this.#id } },
      reply: WORKSPACE_PAGE.validate,
    });
    if (items.some(({ id }) => id !== this.#id)) throw this.#client.malformed();
    return items[0];
  }

  /** Before every write, since a session brings a deleted workspace back with derivation on. */
  async prepare(): Promise<void> {
    const problem =
      "Honcho has yet to finish erasing this entity, and would delete a new memory with it. Start its deriver and run eraseEntity again.";
    await waitUntil(this.#settleMs, problem, async () => {
      const found = (await this.find()) ?? (await this.#create());
      if (found.metadata?.casemem_erasing) return false;
      if (derivesNothing(found)) return true;
      // Creating a workspace that exists ignores the configuration.
      if (derivesNothing(await this.#update({ configuration: NOTHING_DERIVED }))) return true;
      throw new MemoryError(
        "BAD_CONFIG",
        "Honcho would derive copies of the text. Let workspaces turn derivation off.",
      );
    });
  }

  async addSession({ id, metadata }: Session): Promise<void> {
    await this.#client.call({
      method: "POST",
      path: `${this.#path}/sessions`,
      safe: true,
      body: { id, metadata, peers: { [PEER]: {} } },
      reply: SESSION.validate,
    });
  }

  async add(write: ServiceWrite): Promise<void> {
    const labels = labelsOf(write);
    const id = serviceId("memory", write.memoryId);
    await this.addSession({ id, metadata: { ...labels, casemem: encodeEnvelope(write) } });
    const message = {
      content: write.text,
      peer_id: PEER,
      metadata: labels,
      created_at: new Date(write.createdAt),
    };
    const added = await this.#client
      .call({
        method: "POST",
        path: `${this.#session(id)}/messages`,
        body: { messages: [message] },
        reply: MESSAGES.validate,
      })
      .catch(async (error: unknown) => {
        if (!isMemoryError(error, "INVALID_INPUT")) throw error;
        // Left alone, the empty session would count as a memory.
        await this.deleteSession(id);
        throw new MemoryError(
          "INVALID_INPUT",
          "Honcho refused the text, as it does any that holds a tokenizer's marker such as <|endoftext|>. Take that out, or see its log.",
          { cause: error },
        );
      });
    if (added.length !== 1) throw this.#client.malformed();
  }

  /** A page of the sessions that are not deleted, newest first, from 0. */
  async liveSessions(labels: Labels, index: number): Promise<{ items: Session[]; total: number }> {
    const wanted = Object.entries(labels);
    const page = await this.#client.call({
      method: "POST",
      path: `${this.#path}/sessions/list?page=${index + 1}&size=${PAGE_SIZE}&reverse=true`,
      safe: true,
      body: wanted.length > 0 ? { filters: { metadata: labels } } : {},
      reply: SESSION_PAGE.validate,
    });
    if (!page.items.every(({ metadata }) => wanted.every(([key, id]) => metadata[key] === id)))
      throw this.#client.malformed();
    return page;
  }

  /** How many deleted sessions the deriver has yet to remove. Only a peer's listing still shows them. */
  async backlog(): Promise<number> {
    const { total } = await this.#client.call({
      method: "POST",
      path: `${this.#path}/peers/${PEER}/sessions?size=1`,
      safe: true,
      body: { filters: { is_active: false } },
      reply: SESSION_PAGE.validate,
    });
    return total;
  }

  async textOf(sessionId: string): Promise<string | undefined> {
    const { items } = await this.#client.call({
      method: "POST",
      path: `${this.#session(sessionId)}/messages/list`,
      safe: true,
      body: {},
      reply: MESSAGE_PAGE.validate,
    });
    return items[0]?.content;
  }

  /** Among named sessions only, since a search also finds messages whose deletion is still queued. */
  search(
    query: string,
    limit: number,
    labels: Labels,
    sessionIds: string[],
  ): Promise<{ session_id: string; content: string }[]> {
    return this.#client.call({
      method: "POST",
      path: `${this.#path}/search`,
      safe: true,
      body: { query, limit, filters: { metadata: labels, session_id: { in: sessionIds } } },
      reply: MESSAGES.validate,
    });
  }

  async deleteSession(id: string): Promise<void> {
    await this.#client.callUnless([404], {
      method: "DELETE",
      path: this.#session(id),
      reply: z.unknown().validate,
    });
  }

  async delete(): Promise<"queued" | "gone" | "in use"> {
    const reply = await this.#client.callUnless([404, 409], {
      method: "DELETE",
      path: this.#path,
      reply: RECORD.validate,
    });
    return reply === 404 ? "gone" : reply === 409 ? "in use" : "queued";
  }

  /**
   * Keeps writers of every process out until the queued deletion has taken the workspace, mark and all. The mark
   * is new each time, since only a change makes Honcho drop the copy that `delete` left in its cache.
   */
  async markErasing(): Promise<WorkspaceRow | undefined> {
    try {
      return await this.#update({ metadata: { casemem_erasing: randomUUID() } });
    } catch (error) {
      // Honcho answers 500 if the deriver was quicker.
      if (await this.find()) throw error;
      return undefined;
    }
  }

  #create(): Promise<WorkspaceRow> {
    return this.#client.call({
      method: "POST",
      path: "/v3/workspaces",
      safe: true,
      body: { id: this.#id, configuration: NOTHING_DERIVED },
      reply: WORKSPACE.validate,
    });
  }

  #update(body: Partial<WorkspaceRow>): Promise<WorkspaceRow> {
    return this.#client.call({ method: "PUT", path: this.#path, body, reply: WORKSPACE.validate });
  }

  #session(id: string): string {
    return `${this.#path}/sessions/${encodeURIComponent(id)}`;
  }
}
