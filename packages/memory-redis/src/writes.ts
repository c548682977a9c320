import { randomBytes } from "node:crypto";
import {
  type EntityKey,
  type EntityWrite,
  MemoryError,
  type MemoryWrite,
  nextVersion,
  type Removal,
  type RemoveResult,
  type RowRef,
  resolveWrite,
  type Scope,
  type StoredEmbedding,
  type StoredRecord,
  type WriteResult,
} from "@casemem/core";
import { erasedSinceTicket, heldConflict, missingSource, rewrites } from "@casemem/core/internal";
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
import { fieldOf } from "./safeguards.js";
import { SET_VECTORS, WRITE } from "./scripts/changes.js";
import { REMOVE } from "./scripts/remove.js";
import type { Server } from "./server.js";

type Text = string | null;
type Held = [status: "held", token: Text, holdId: string, reference: string];
type WriteReply =
  | Held
  | [status: "erased", token: Text]
  | [status: "claimed", token: string]
  | [status: "no source", token: Text, sourceId: string]
  | [
      status: "stale",
      token: Text,
      stamp: Text,
      epoch: Text,
      found: [seq: string, record: string, link: Text][],
    ]
  | [status: "written", token: Text, stamp: Text, epoch: Text, lastSeq: Text];
type RemoveReply = [count: number, gone: number, token: Text, stamp: Text, epoch: Text, seqs: Text];

/** Each failed attempt means that another writer's change went through. */
const MAX_ATTEMPTS = 200;

/** A single server changes the directory in the same script; in a cluster it lives in another slot. */
function keysToChange(server: Server, entity: EntityKey): string[] {
  const keys = server.keys.entity(entity);
  return server.cluster ? keys : [...keys, server.keys.directory(entity.tenantId)];
}

export function write(server: Server, entities: EntityWrite[], stamp: number): Promise<WriteResult[]> {
  return mapPipelined(entities, (entity) => writeEntity(server, entity, stamp));
}

function actionFor(write: MemoryWrite, old: StoredRecord | undefined, change: string): string {
  if (!old) return write.idGiven ? "?" : "+";
  if (change !== "replaced") return `=${old.stamp}`;
  return `${rewrites(old, write) ? "!" : "~"}${old.stamp}`;
}

const refusalOf = ([, , holdId, reference]: Held): MemoryError => heldConflict({ holdId, reference });

/** Assumes that the ids are new. If some are not, the script returns those memories, and the next attempt names them. */
async function writeEntity(server: Server, entity: EntityWrite, stamp: number): Promise<WriteResult> {
  const claimMs = Math.ceil(Math.max(60_000, 4 * server.settings.timeoutMs));
  const sources = entity.writes
    .filter(({ requiresSource }) => requiresSource)
    .map(({ domain, sourceId }) => `${domain}\0${sourceId}`)
    .join("\0");
  const tickets = new Set(
    entity.writes.flatMap((write) =>
      write.ticket === undefined ? [] : `${fieldOf(write)}\0${write.ticket}`,
    ),
  );
  let stored = new Map<string, StoredRecord>(
    entity.writes.flatMap(({ memoryId, replaces }) => (replaces ? [[memoryId, replaces]] : [])),
  );
  let entered = "";
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    // A cluster needs a token that was never used before; a single server needs any.
    const fresh = server.cluster ? randomBytes(9).toString("base64url") : `${stamp}`;
    const args = [
      `${stamp}`,
      entity.entityId,
      fresh,
      entered,
      `${claimMs}`,
      sources,
      [...tickets].join("\0"),
    ];
    const outcomes = entity.writes.map((write) => {
      const old = stored.get(write.memoryId);
      const { change, createdAt } = resolveWrite(old, write);
      const action = actionFor(write, old, change);
      const { record, link, vector } = encodeRow(write, stamp, createdAt);
      args.push(action, record, link, vector);
      return { change, createdAt, seq: old?.seq ?? 0 };
    });
    args.push(leastOf(entity.writes, outcomes));
    const reply = await server.mutate<WriteReply>(WRITE, keysToChange(server, entity), args);
    if (entered !== "" && entered !== reply[1]) {
      await leave(server, entity, [entered]);
      entered = "";
    }

    if (reply[0] === "erased") throw erasedSinceTicket();
    if (reply[0] === "held") throw refusalOf(reply);
    if (reply[0] === "no source") throw missingSource(reply[2]);
    if (reply[0] === "claimed") {
      entered = reply[1];
      await enter(server, entity, entered);
    } else if (reply[0] === "stale") {
      const records = reply[4].map(([seq, record, link]) =>
        decodeRow(entity, decodeSeq(seq), { record, link }),
      );
      stored = new Map(records.map((record) => [record.memoryId, record]));
    } else {
      let lastSeq = Number(reply[4]);
      for (const outcome of outcomes) outcome.seq ||= ++lastSeq;
      const before = decodeVersion(reply[2], reply[3]);
      return { before, after: nextVersion(before, outcomes, stamp), outcomes };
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
      return [...within(inOrder(removal.domain)), removal.domain, ""];
    case "case":
      return [...within(byTime(removal.domain, removal.caseId)), removal.domain, removal.caseId];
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
  return removeSelected(server, entity, selection(removal), stamp);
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
): Promise<RemoveResult> {
  const { minReplicas } = server.settings;
  const args = [`${stamp}`, entity.entityId, minReplicas > 0 ? "wait" : ""].concat(selected);
  const reply = await server.mutate<RemoveReply | Held>(REMOVE, keysToChange(server, entity), args, {
    replicated: true,
  });
  if (reply[0] === "held") throw refusalOf(reply);
  const [count, gone, token, oldStamp, oldEpoch, seqs] = reply;
  if (gone && server.cluster) await sweep(server, entity, token);
  if (seqs === null) return { count };
  const before = decodeVersion(oldStamp, oldEpoch);
  return { count, seqs: decodeSeqs(seqs), before, after: count > 0 ? { stamp, epoch: stamp } : before };
}

/** Goes by the directory, which holds during slot migration, and then by the keys, which hold after eviction and include tickets. */
export async function removeTenant(server: Server, tenantId: string): Promise<number> {
  let total = 0;
  const removeAll = async (entityIds: string[]) => {
    const results = await mapPipelined([...new Set(entityIds)], (entityId) =>
      remove(server, { tenantId, entityId }, { by: "entity" }, 0),
    );
    for (const { count } of results) total += count;
  };
  for (
    let ids = await members(server, tenantId);
    ids.length > 0;
    ids = await members(server, tenantId, ids.at(-1))
  ) {
    await removeAll(ids);
  }
  for await (const keys of server.scan(server.keys.pattern(tenantId))) {
    await removeAll(
      keys.flatMap((key) => (server.keys.parse(key) ?? server.keys.parseSafeguard(key))?.entityId ?? []),
    );
  }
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
