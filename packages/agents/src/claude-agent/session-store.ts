import { hash } from "node:crypto";
import type { SessionKey, SessionStore, SessionStoreEntry } from "@anthropic-ai/claude-agent-sdk";
import { type CaseMemoryStore, type Memory, MemoryError } from "@casemem/core";
import { isId } from "../scope.js";
import { scanAll } from "../stores.js";
import { toItems, toMemories } from "../transcript.js";
import { UserDomain, type UserDomainOptions } from "../user-domain.js";
import { withoutRecalled } from "./recalled.js";

export interface MemorySessionStoreOptions extends UserDomainOptions {
  /** Defaults to `"claude-sessions"`. */
  domain?: string;
}

/** Without a session's id, a read or an erasure would reach all of them. */
function caseOf({ projectKey, sessionId }: SessionKey): string {
  if (typeof projectKey === "string" && isId(sessionId)) return sessionId;
  throw new MemoryError("INVALID_INPUT", "A session's key needs a projectKey and a sessionId.");
}

async function listOf(memories: AsyncIterable<Memory>): Promise<Memory[]> {
  const all: Memory[] = [];
  for await (const memory of memories) all.push(memory);
  return all;
}

/** The `sessionStore` of one `query()`. It holds one user's transcripts, each session as a case. */
export function memorySessionStore(
  store: CaseMemoryStore,
  options: MemorySessionStoreOptions,
): Required<Omit<SessionStore, "listSessionSummaries">> {
  const sessions = new UserDomain(store, options, "claude-sessions");

  function notesOf({ projectKey, sessionId, subpath }: SessionKey, entry: SessionStoreEntry) {
    // An entry that is sent again gets the same ids, and so is stored once.
    const named = [sessions.place.domain, projectKey, sessionId, subpath, entry];
    const isRepeatable = entry.uuid !== undefined && store.capabilities.has("caller-ids");
    const itemId = isRepeatable ? hash("sha256", JSON.stringify(named)).slice(0, 32) : undefined;
    return toMemories(entry, { projectKey, ...(subpath !== undefined && { subpath }) }, itemId);
  }

  /** The memories of a session's own transcript, and of those of its subagents. */
  async function read(key: SessionKey): Promise<Memory[]> {
    const memories = await sessions.inOrder(() => listOf(sessions.read(caseOf(key))));
    return memories.filter(({ attributes }) => attributes.projectKey === key.projectKey);
  }

  return {
    async append(key, entries) {
      const notes = entries.flatMap((entry) => notesOf(key, withoutRecalled(entry)));
      if (notes.length === 0) return;
      // A restricted user's session goes on unrecorded, which is no failure.
      if ((await sessions.inOrder(() => sessions.write(notes, caseOf(key)))) === "erased")
        throw new MemoryError(
          "ERASED",
          "The user or the session was erased, so the transcript was not stored. Make a new session store for each query.",
        );
    },

    async load(key) {
      const memories = (await read(key)).filter(({ attributes }) => attributes.subpath === key.subpath);
      // Of two entries with one uuid, the later takes the place of the earlier.
      const entries = new Map(
        toItems<SessionStoreEntry>(memories).map(({ item }) => [item.uuid ?? item, item]),
      );
      return entries.size > 0 ? [...entries.values()] : null;
    },

    async listSubkeys(key) {
      const subpaths = new Set((await read(key)).map(({ attributes }) => attributes.subpath));
      return [...subpaths].filter((subpath) => typeof subpath === "string");
    },

    listSessions: (projectKey) =>
      sessions.inOrder(async () => {
        const times = new Map<string, number>();
        for await (const { caseId, attributes, createdAt } of sessions.read()) {
          if (caseId && attributes.projectKey === projectKey && attributes.subpath === undefined)
            times.set(caseId, +createdAt);
        }
        return Array.from(times, ([sessionId, mtime]) => ({ sessionId, mtime }));
      }),

    delete: (key) =>
      sessions.inOrder(async () => {
        const caseId = caseOf(key);
        // With what is restricted, so that the erasure is refused and does not seem to succeed.
        const all = await listOf(scanAll(store, { ...sessions.place, caseId }));
        const named = all.filter(
          ({ attributes: { projectKey, subpath } }) =>
            projectKey === key.projectKey && (key.subpath === undefined || subpath === key.subpath),
        );
        if (key.subpath === undefined && named.length === all.length) await sessions.eraseCase(caseId);
        else await sessions.erase(named);
      }),
  };
}
