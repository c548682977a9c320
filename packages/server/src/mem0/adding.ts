import { masking, textAsSaved } from "@casemem/agents/internal";
import type { MemoryInput } from "@casemem/core";
import type { Caller } from "../access/caller.js";
import { DEFAULT_BODY_BYTES } from "../http/body.js";
import { encodeId, invalid, OWNER_FIELDS, type Owner, scopeOf } from "./ids.js";
import { saidIn } from "./messages.js";
import { type Placed, place } from "./placing.js";
import { expiryAfter } from "./record.js";
import type { AddRequest } from "./requests.js";

/** A search under one agent or app must not lose a fact to what another was told. */
const KEPT_APART_BY = ["agent_id", "app_id"];

function ownerIn(request: AddRequest): Owner {
  const ids = OWNER_FIELDS.map((field) => {
    const given = [request[field], request.filters?.[field]];
    const [id, other] = new Set(given.filter((each) => typeof each === "string"));
    if (other) throw invalid(`${field} differs from the one in filters. Give it once.`);
    return [field, id];
  });
  return Object.fromEntries(ids);
}

/** The metadata is stored with each message, so a small request could stand for a huge batch. */
function checkSize(messages: unknown[], metadata: AddRequest["metadata"]): void {
  if (messages.length * Buffer.byteLength(JSON.stringify(metadata ?? {})) > DEFAULT_BODY_BYTES)
    throw invalid(
      "metadata is stored with each message, which comes to more than 8 MiB. Send fewer at a time.",
    );
}

/** The ids of each message of the user's that is new, with those of the reply to it. */
function newTurnsIn(placed: Placed[]): string[][] {
  const turns: { isNew: boolean; memoryIds: string[] }[] = [];
  for (const { input, memoryId, isNew } of placed) {
    if (input.attributes?.role === "user") turns.push({ isNew, memoryIds: [] });
    turns.at(-1)?.memoryIds.push(memoryId);
  }
  return turns.filter(({ isNew }) => isNew).map(({ memoryIds }) => memoryIds);
}

/** Stores each message, less its secrets, reasoning and embedded files. */
export async function add(caller: Caller, request: AddRequest): Promise<object[]> {
  const owner = ownerIn(request);
  const { run_id, agent_id, app_id } = owner;
  const { metadata, timestamp, expiration_date } = request;
  const scope = scopeOf(caller.key, owner);
  caller.rights.place(scope);
  const mask = masking(caller);
  const said = saidIn(request.messages);
  checkSize(said, metadata);
  const inputs: MemoryInput[] = [];
  for (const { role, tool, content } of said) {
    await caller.share.turn();
    inputs.push({
      ...scope,
      text: textAsSaved(content, role, mask),
      caseId: run_id ?? undefined,
      attributes: {
        ...metadata,
        role,
        ...(tool && { tool }),
        ...(agent_id && { agent_id }),
        ...(app_id && { app_id }),
      },
      createdAt: timestamp ?? undefined,
      expiresAt: expiration_date ? expiryAfter(expiration_date) : undefined,
    });
  }
  const placed = await place(caller, inputs);
  await caller.store.storeAll(
    placed.filter(({ isNew }) => isNew).map(({ input, memoryId }) => ({ ...input, memoryId })),
  );
  if (request.infer !== false)
    for (const memoryIds of newTurnsIn(placed))
      caller.drawFactsOf?.({
        place: { ...scope, caseId: run_id ?? undefined },
        memoryIds,
        keptApartBy: KEPT_APART_BY,
      });
  return placed.map(({ input: { text: memory, attributes }, memoryId, firstId }) => ({
    // Another id than the first would tell a key that cannot read that these words were once stored.
    id: encodeId(scope.entityId, caller.rights.has("read") ? memoryId : firstId),
    event: "ADD",
    memory,
    role: attributes?.role,
    data: { memory },
  }));
}
