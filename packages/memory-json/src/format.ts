import {
  decodeVector,
  type EntityDump,
  encodeVector,
  MemoryError,
  type StoredRecord,
  ticketKey,
} from "@casemem/core";
import type { Complete, Safeguards, TicketRecord } from "@casemem/core/internal";
import {
  type EntityBlock,
  FORMAT,
  FORMAT_VERSION,
  findDamage,
  isObject,
  type MemoryEntry,
  type NamedTicketEntry,
  type StoredFile,
  type TicketEntry,
} from "./schema.js";

/** All of a file that the table does not hold, and that a rewrite must keep. */
export interface Envelope {
  header: Omit<StoredFile, "format" | "revision" | "store" | "holds" | "tickets" | "entities">;
  /** In a newer file, each entity's fields as they were read, by `ownerOf`. */
  blocks: Map<string, object>;
}

/** In a newer file, a record and its vector carry what they were read from, for the fields unknown here. */
const AS_READ = Symbol("as read");
const asRead = (value: object): object | undefined => (value as { [AS_READ]?: object })[AS_READ];

const ownerOf = ({ tenantId, entityId }: EntityDump | EntityBlock): string => `${tenantId}\0${entityId}`;
const isoTime = (time: number): string => new Date(time).toISOString();

/** What surrounds `entities` once they are written: at least today's version, and nothing of an erased entity. */
export function nextEnvelope(before: Envelope | undefined, entities: EntityDump[]): Envelope {
  const blocks = new Map<string, object>();
  if (before === undefined || before.header.version < FORMAT_VERSION)
    return { header: { version: FORMAT_VERSION, compatibleFrom: FORMAT_VERSION }, blocks };
  for (const owner of before.blocks.size > 0 ? entities.map(ownerOf) : []) {
    const block = before.blocks.get(owner);
    if (block) blocks.set(owner, block);
  }
  return { header: before.header, blocks };
}

/** Records never change, so each is encoded once and not on every rewrite of the file. */
const encodedRecords = new WeakMap<StoredRecord, string>();

function encodeRecord(record: StoredRecord): string {
  const known = encodedRecords.get(record);
  if (known !== undefined) return known;
  const { expiresAt, embedding } = record;
  const entry: Complete<MemoryEntry> = {
    memoryId: record.memoryId,
    domain: record.domain,
    caseId: record.caseId,
    factId: record.factId,
    sourceId: record.sourceId,
    text: record.text,
    attributes: JSON.parse(record.attributes),
    importance: record.importance,
    createdAt: isoTime(record.createdAt),
    storedAt: isoTime(record.storedAt),
    expiresAt: expiresAt === undefined ? undefined : isoTime(expiresAt),
    seq: record.seq,
    stamp: record.stamp,
    embedding: embedding && {
      ...asRead(embedding),
      id: embedding.id,
      vector: encodeVector(embedding.vector).toString("base64"),
    },
  };
  const encoded = JSON.stringify(asRead(record) ? { ...asRead(record), ...entry } : entry);
  encodedRecords.set(record, encoded);
  return encoded;
}

/** A memory a line. The revision comes early, so that a reader sees a change in the first bytes. */
export function encodeFile(
  { header, blocks }: Envelope,
  entities: EntityDump[],
  safeguards: Safeguards,
  revision: string,
): string {
  const encoded = entities.map((entity) => {
    const { tenantId, entityId, version, lastSeq, edits, records } = entity;
    const block: Complete<Omit<EntityBlock, "memories">> = {
      tenantId,
      entityId,
      stamp: version.stamp,
      epoch: version.epoch,
      lastSeq,
      edits,
    };
    const head = JSON.stringify(blocks.size > 0 ? { ...blocks.get(ownerOf(entity)), ...block } : block);
    return `\n  ${head.slice(0, -1)},"memories":[\n    ${records.map(encodeRecord).join(",\n    ")}\n  ]}`;
  });
  const holds = safeguards.holds.map((hold) => ({ ...hold, createdAt: isoTime(hold.createdAt) }));
  const tickets = safeguards.tickets.map((ticket) => ({ ...ticket, expiresAt: isoTime(ticket.expiresAt) }));
  const { version, ...rest } = header;
  const head = JSON.stringify({
    format: FORMAT,
    version,
    revision,
    ...rest,
    store: safeguards.store,
    holds,
    tickets,
  });
  return `${head.slice(0, -1)},"entities":[${encoded.join(",")}\n]}\n`;
}

function decodeRecord({ tenantId, entityId }: EntityBlock, entry: MemoryEntry, newer: boolean): StoredRecord {
  const { expiresAt, embedding } = entry;
  const record: Complete<StoredRecord> = {
    tenantId,
    entityId,
    memoryId: entry.memoryId,
    domain: entry.domain,
    caseId: entry.caseId,
    factId: entry.factId,
    sourceId: entry.sourceId,
    text: entry.text,
    attributes: JSON.stringify(entry.attributes),
    importance: entry.importance,
    createdAt: Date.parse(entry.createdAt),
    storedAt: Date.parse(entry.storedAt),
    expiresAt: expiresAt === undefined ? undefined : Date.parse(expiresAt),
    seq: entry.seq,
    stamp: entry.stamp,
    embedding: embedding && {
      id: embedding.id,
      vector: decodeVector(Buffer.from(embedding.vector, "base64")),
      ...(newer && { [AS_READ]: embedding }),
    },
  };
  return newer ? Object.assign(record, { [AS_READ]: entry }) : record;
}

function decodeTicket(entry: TicketEntry | NamedTicketEntry): TicketRecord {
  const expiresAt = Date.parse(entry.expiresAt);
  if ("key" in entry) return { ...entry, expiresAt };
  const { tenantId, ticket } = entry;
  return { tenantId, key: ticketKey(tenantId, entry), ticket, expiresAt };
}

/** Throws for a file that is damaged or foreign, or that holds anything which the next write would lose. */
export function decodeFile(
  bytes: Uint8Array,
  path: string,
): { envelope: Envelope; entities: EntityDump[]; safeguards: Safeguards } {
  function refuse(problem: string, remedy = "Repair it or restore a backup."): never {
    throw new MemoryError("INCOMPATIBLE_STORE", `${path} ${problem}, and was left untouched. ${remedy}`);
  }

  if (bytes.length === 0) refuse("is empty", "Restore a backup, or delete it to start a new store.");
  if (String.fromCharCode(...bytes.subarray(0, 15)) === "SQLite format 3")
    refuse("is a SQLite database", "Open it with sqlite:, or choose another path.");
  let file: unknown;
  try {
    file = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    // The parser's own error quotes the file, so it is not kept as the cause.
    refuse("is damaged: it is not valid JSON in UTF-8");
  }
  if (!isObject(file) || file.format !== FORMAT) refuse("is not a casemem store", "Choose another path.");
  if (Number(file.compatibleFrom) > FORMAT_VERSION) {
    refuse(
      `has the newer format version ${Number(file.version)}, which this release may not use`,
      "Upgrade @casemem/memory-json.",
    );
  }
  const damage = findDamage(file);
  if (damage !== undefined) refuse(`is damaged at ${damage}`);

  const {
    format: _format,
    revision: _revision,
    store,
    holds = [],
    tickets = [],
    entities: stored,
    ...header
  } = file as unknown as StoredFile;
  const newer = header.version > FORMAT_VERSION;
  const blocks = new Map<string, object>();
  const owners = new Set<string>();
  const entities = stored.map((entity, i): Complete<EntityDump> => {
    const { memories, ...block } = entity;
    const { tenantId, entityId, stamp, epoch, lastSeq, edits } = block;
    const records = memories.map((entry) => decodeRecord(entity, entry, newer));
    const sound =
      owners.add(ownerOf(entity)).size === i + 1 &&
      new Set(records.map(({ memoryId }) => memoryId)).size === records.length &&
      records.every(({ seq }, j) => seq < (records[j + 1]?.seq ?? lastSeq + 1));
    if (!sound) refuse(`is damaged: entities[${i}] repeats an id or is out of order`);
    if (newer) blocks.set(ownerOf(entity), block);
    return { tenantId, entityId, version: { stamp, epoch }, lastSeq, edits, records };
  });
  const safeguards = {
    store,
    holds: holds.map((hold) => ({ ...hold, createdAt: Date.parse(hold.createdAt) })),
    tickets: tickets.map(decodeTicket),
  };
  return { envelope: { header, blocks }, entities, safeguards };
}
