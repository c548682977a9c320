import { randomBytes } from "node:crypto";
import {
  type EntityKey,
  type EntityWrite,
  type HoldRecord,
  MemoryError,
  planWrite,
  type Removal,
  type RemoveResult,
  type RowRef,
  readsForWrite,
  type Scope,
  type StoredEmbedding,
  type StoredRecord,
  ticketPrefix,
  type WritePlan,
  type WriteResult,
} from "@casemem/core";
import { heldConflict, ticketsCarried } from "@casemem/core/internal";
import { mapPipelined } from "./concurrency.js";
import { enter, leave, members, sweep } from "./directory.js";
import { byTime, decodeSeqs, endOf, inOrder } from "./reads.js";
import {
  decodeRow,
  decodeSeq,
  decodeVersion,
  encodeEmbedding,
  encodeRow,
  encodeSeq,
  leastOf,
} from "./records.js";
import { decodeHold, encodeHold } from "./safeguards.js";
import { SET_VECTORS, WRITE } from "./scripts/changes.js";
import { REMOVE } from "./scripts/remove.js";
import { REMOVE_TICKETS } from "./scripts/safeguards.js";
import type { Server } from "./server.js";

type Text = string | null;
type Held = [status: "held", hold: string];
type Stale = [
  status: "stale",
  token: Text,
  rows: [seq: string, record: string, link: Text][],
  holds: string[],
  tickets: [key: string, ticket: string][],
];
type WriteReply =
  | Stale
  | [status: "claimed", token: string]
  | [status: "written", token: Text, stamp: Text, epoch: Text, lastSeq: Text];
type RemoveReply = [count: number, gone: number, token: Text, stamp: Text, epoch: Text, seqs: Text];

/** Each failed attempt means that another writer's change went through. */
const MAX_ATTEMPTS = 200;

/** A single server changes the directory in the same script; in a cluster it lives in another slot. */
function keysToChange(server: Server, entity: EntityKey): string[] {
  const keys = server.keys.entity(entity);
  return server.cluster ? keys : [...keys, server.keys.directory(entity.tenantId)[0]];
}

export function write(server: Server, entities: EntityWrite[], stamp: number): Promise<WriteResult[]> {
  return mapPipelined(entities, (entity) => writeEntity(server, entity, stamp));
}

/** What a plan is made on. The script carries the plan out only if all of it is true. */
interface Assumed {
  rows: Map<string, StoredRecord>;
  holds: HoldRecord[];
  tickets: Map<string, string>;
}

/** What is usually true: the ids are new or as an update read them, the tickets stand, and nothing is held. */
function firstGuess({ writes }: EntityWrite): Assumed {
  const rows = new Map(writes.flatMap(({ memoryId, replaces }) => (replaces ? [[memoryId, replaces]] : [])));
  return { rows, holds: [], tickets: new Map(ticketsCarried(writes)) };
}

function foundIn(entity: EntityKey, [, , found, holds, tickets]: Stale): Assumed {
  const rows = found.map(([seq, record, link]) => decodeRow(entity, decodeSeq(seq), { record, link }));
  return {
    rows: new Map(rows.map((row) => [row.memoryId, row])),
    holds: holds.map((member) => decodeHold(entity, member)),
    tickets: new Map(tickets),
  };
}

/** The arguments of `WRITE`, from what was assumed on. */
function encodePlan(memoryIds: string[], assumed: Assumed, rows: WritePlan["rows"]): string[] {
  const args = [
    [...assumed.tickets].flat().join("\0"),
    memoryIds.map((memoryId) => `${memoryId}\0${assumed.rows.get(memoryId)?.stamp ?? ""}`).join("\0"),
    assumed.holds.map(encodeHold).join("\0"),
    leastOf(rows),
  ];
  for (const row of rows) {
    const { record, link, vector } = encodeRow(row);
    args.push(assumed.rows.has(row.memoryId) ? "replace" : "add", record, link, vector);
  }
  return args;
}

/** A script cannot run core's plan, so the plan is made here on a guess, and again if the script finds that wrong. */
async function writeEntity(server: Server, entity: EntityWrite, stamp: number): Promise<WriteResult> {
  const { writes } = entity;
  const claimMs = Math.ceil(Math.max(60_000, 4 * server.settings.timeoutMs));
  const memoryIds = [...new Set(readsForWrite(writes).memoryIds)];
  const ticketsKey = server.keys.tickets(entity);
  let assumed = firstGuess(entity);
  let entered = "";
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    // A source cannot be guessed, so then the first attempt stores nothing and only learns what is there.
    const onlyLooks = attempt === 0 && writes.some(({ requiresSource }) => requiresSource);
    const rows = onlyLooks ? [] : planWrite(writes, { ...assumed, lastSeq: 0 }, stamp).rows;
    // A cluster needs a token that was never used before; a single server needs any.
    const fresh = server.cluster ? randomBytes(9).toString("base64url") : `${stamp}`;
    const args = [`${stamp}`, entity.entityId, ticketsKey, fresh, entered, `${claimMs}`];
    const reply = await server.mutate<WriteReply>(
      WRITE,
      keysToChange(server, entity),
      args.concat(encodePlan(memoryIds, assumed, rows)),
    );
    if (entered !== "" && entered !== reply[1]) {
      await leave(server, entity, [entered]);
      entered = "";
    }

    if (reply[0] === "claimed") {
      entered = reply[1];
      await enter(server, entity, entered);
    } else if (reply[0] === "stale") {
      assumed = foundIn(entity, reply);
    } else if (!onlyLooks) {
      // The same plan, with the numbers that the script found.
      const version = decodeVersion(reply[2], reply[3]);
      return planWrite(writes, { ...assumed, version, lastSeq: Number(reply[4]) }, stamp).result;
    }
  }
  throw new MemoryError(
    "UNAVAILABLE",
    "Other writers kept changing the same memories, so nothing was stored for this entity. Try again.",
  );
}

function selection(removal: Removal): string[] {
  const within = (start: string) => ["range", `[${start}`, endOf(start)];
  switch (removal.by) {
    case "entity":
      return ["entity"];
    case "domain":
      return within(inOrder(removal.domain));
    case "case":
      return within(byTime(removal.domain, removal.caseId));
    case "id":
      return ["id", removal.memoryId];
    case "rows":
      return ["rows", ...removal.rows.flatMap(({ seq, stamp }) => [encodeSeq(seq), `${stamp}`])];
  }
}

export function remove(
  server: Server,
  entity: EntityKey,
  removal: Removal,
  stamp: number,
): Promise<RemoveResult> {
  return removeSelected(server, entity, selection(removal), stamp, ticketPrefix(entity, removal));
}

export function removeFact(
  server: Server,
  scope: Scope,
  factId: string,
  stamp: number,
): Promise<RemoveResult> {
  return removeSelected(server, scope, ["fact", factId, scope.domain], stamp);
}

async function removeSelected(
  server: Server,
  entity: EntityKey,
  selected: string[],
  stamp: number,
  tickets = "",
): Promise<RemoveResult> {
  const { minReplicas } = server.settings;
  const args = [
    `${stamp}`,
    entity.entityId,
    server.keys.tickets(entity),
    tickets,
    minReplicas > 0 ? "wait" : "",
  ].concat(selected);
  const reply = await server.mutate<RemoveReply | Held>(REMOVE, keysToChange(server, entity), args, {
    replicated: true,
  });
  if (reply[0] === "held") throw heldConflict(decodeHold(entity, reply[1]));
  const [count, gone, token, oldStamp, oldEpoch, seqs] = reply;
  if (gone && server.cluster) await sweep(server, entity, token);
  if (seqs === null) return { count };
  const before = decodeVersion(oldStamp, oldEpoch);
  return { count, seqs: decodeSeqs(seqs), before, after: count > 0 ? { stamp, epoch: stamp } : before };
}

/** Goes by the directory, which holds during slot migration, and by the keys, which hold after eviction and include tickets. */
export async function removeTenant(server: Server, tenantId: string): Promise<number> {
  let total = 0;
  async function removeAll(entityIds: string[]): Promise<void> {
    const results = await mapPipelined([...new Set(entityIds)], (entityId) =>
      remove(server, { tenantId, entityId }, { by: "entity" }, 0),
    );
    for (const { count } of results) total += count;
  }
  async function removeListed(): Promise<void> {
    for (
      let ids = await members(server, tenantId);
      ids.length > 0;
      ids = await members(server, tenantId, ids.at(-1))
    )
      await removeAll(ids);
  }

  await removeListed();
  for await (const keys of server.scan(server.keys.pattern(tenantId))) {
    await removeAll(keys.flatMap((key) => server.keys.parse(key)?.entityId ?? []));
    const tickets = keys.filter((key) => server.keys.isTicketsOf(tenantId, key));
    await mapPipelined(tickets, (key) => server.mutate(REMOVE_TICKETS, [key], []));
  }
  // A writer may have used its ticket for a new entity before the ticket went.
  await removeListed();
  // Entities that an earlier attempt removed are no longer listed, and may not have reached the replicas.
  await server.confirmReplicas();
  return total;
}

export function setEmbeddings(
  server: Server,
  entity: EntityKey,
  rows: (RowRef & { embedding: StoredEmbedding })[],
  stamp: number,
): Promise<number> {
  const args = rows.flatMap((row) => [encodeSeq(row.seq), `${row.stamp}`, encodeEmbedding(row.embedding)]);
  return server.mutate(SET_VECTORS, server.keys.entity(entity), [`${stamp}`].concat(args));
}
