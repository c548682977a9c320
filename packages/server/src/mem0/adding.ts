import { hash } from "node:crypto";
import { masking } from "@casemem/agents/internal";
import type { MemoryInput } from "@casemem/core";
import pMap from "p-map";
import type { Caller } from "../access/caller.js";
import { encodeId, invalid, OWNER_FIELDS, type Owner, scopeOf } from "./ids.js";
import { currentVersion } from "./reading.js";
import { expiryAfter } from "./record.js";
import type { AddRequest } from "./requests.js";

const digest = (value: unknown): string => hash("sha256", JSON.stringify(value)).slice(0, 32);

function ownerIn(request: AddRequest): Owner {
  const ids = OWNER_FIELDS.map((field) => {
    const given = [request[field], request.filters?.[field]];
    const [id, other] = new Set(given.filter((each) => typeof each === "string"));
    if (other) throw invalid(`${field} differs from the one in filters. Give it once.`);
    return [field, id];
  });
  return Object.fromEntries(ids);
}

/**
 * Some clients send the whole conversation on every turn, so the id comes from the content, and what is there
 * already is left as it is. But a message of the newest turn is being said now: if an update has since put other
 * words under its id, it takes another id.
 */
async function placeFor(
  caller: Caller,
  input: MemoryInput,
  isNewestTurn: boolean,
): Promise<{ memoryId: string; isStored: boolean }> {
  const { tenantId, entityId, domain } = input;
  const scope = { tenantId, entityId, domain };
  for (let memoryId = digest(input); ; memoryId = digest(memoryId)) {
    const request = { ...scope, memoryId, includeExpired: true, limit: 1 };
    const isStored = (await caller.storeThatCan("list").scan(request)).memories.length > 0;
    // Another id would tell a key that cannot read that these words were once stored.
    if (!(isStored && isNewestTurn && caller.rights.has("read"))) return { memoryId, isStored };
    const current = await currentVersion(caller.store, { ...scope, factId: memoryId });
    if (current?.text === input.text) return { memoryId, isStored };
  }
}

/** Stores each message, less its secrets. As in Mem0, system messages are not memories. */
export async function add(caller: Caller, request: AddRequest): Promise<object[]> {
  const owner = ownerIn(request);
  const { run_id, agent_id, app_id } = owner;
  const { metadata, timestamp, expiration_date } = request;
  const scope = scopeOf(caller.key, owner);
  caller.rights.place(scope);
  const mask = masking(caller);
  const messages = request.messages.flatMap(({ role, content }) =>
    role !== "system" && content?.trim() ? { role, text: mask(content) } : [],
  );
  const newestTurn = messages.findLastIndex(({ role }) => role === "user");
  const placed = await pMap(
    messages,
    async ({ role, text }, at) => {
      const input: MemoryInput = {
        ...scope,
        text,
        caseId: run_id ?? undefined,
        attributes: { ...metadata, role, ...(agent_id && { agent_id }), ...(app_id && { app_id }) },
        createdAt: timestamp ?? undefined,
        expiresAt: expiration_date ? expiryAfter(expiration_date) : undefined,
      };
      return { role, input, ...(await placeFor(caller, input, at >= newestTurn)) };
    },
    { concurrency: 4 },
  );
  await caller.store.storeAll(
    placed.filter(({ isStored }) => !isStored).map(({ input, memoryId }) => ({ ...input, memoryId })),
  );
  return placed.map(({ role, input: { text: memory }, memoryId }) => ({
    id: encodeId(scope.entityId, memoryId),
    event: "ADD",
    memory,
    role,
    data: { memory },
  }));
}
