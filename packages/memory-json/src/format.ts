import { decodeVector, type EntityDump, encodeVector, MemoryError, type StoredRecord } from "@casemem/core";

type Check = (value: unknown) => boolean;

const FORMAT = "casemem-json";
export const FORMAT_VERSION = 1;

interface MemoryLine
  extends Pick<StoredRecord, "memoryId" | "domain" | "caseId" | "text" | "importance" | "seq" | "stamp"> {
  createdAt: string;
  storedAt: string;
  expiresAt?: string;
  attributes: object;
  embedding?: { id: string; vector: string };
}

interface EntityBlock {
  tenantId: string;
  entityId: string;
  stamp: number;
  epoch: number;
  lastSeq: number;
  memories: unknown[];
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isText: Check = (value) => typeof value === "string" && value !== "";
const isCount: Check = (value) => Number.isSafeInteger(value) && (value as number) > 0;
const isTime: Check = (value) =>
  typeof value === "string" && value.endsWith("Z") && !Number.isNaN(Date.parse(value));
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);

const FILE = { format: isText, version: isCount, revision: isText, entities: Array.isArray };
const ENTITY: Record<keyof EntityBlock, Check> = {
  tenantId: isText,
  entityId: isText,
  stamp: isCount,
  epoch: isCount,
  lastSeq: isCount,
  memories: (value) => Array.isArray(value) && value.length > 0,
};
const MEMORY: Record<keyof MemoryLine, Check> = {
  memoryId: isText,
  domain: isText,
  caseId: optional(isText),
  text: isText,
  importance: optional((value) => typeof value === "number" && value >= 0 && value <= 1),
  createdAt: isTime,
  storedAt: isTime,
  expiresAt: optional(isTime),
  attributes: isObject,
  seq: isCount,
  stamp: isCount,
  embedding: optional((value) => isObject(value) && isText(value.id) && isText(value.vector)),
};

/** Records never change, so each is encoded once and not on every rewrite of the file. */
const lines = new WeakMap<StoredRecord, string>();

function encodeRecord(record: StoredRecord): string {
  let line = lines.get(record);
  if (line !== undefined) return line;
  const { memoryId, domain, caseId, text, importance, expiresAt, embedding, seq, stamp } = record;
  line = JSON.stringify({
    memoryId,
    domain,
    caseId,
    text,
    attributes: JSON.parse(record.attributes),
    importance,
    createdAt: new Date(record.createdAt).toISOString(),
    storedAt: new Date(record.storedAt).toISOString(),
    expiresAt: expiresAt === undefined ? undefined : new Date(expiresAt).toISOString(),
    seq,
    stamp,
    embedding: embedding && { id: embedding.id, vector: encodeVector(embedding.vector).toString("base64") },
  } satisfies MemoryLine);
  lines.set(record, line);
  return line;
}

/** A memory a line. The revision comes early, so that a reader sees a change in the first bytes. */
export function encodeFile(entities: EntityDump[], revision: string): string {
  const blocks = entities.map(({ tenantId, entityId, version, lastSeq, records }) => {
    const head = JSON.stringify({ tenantId, entityId, stamp: version.stamp, epoch: version.epoch, lastSeq });
    return `\n  ${head.slice(0, -1)},"memories":[\n    ${records.map(encodeRecord).join(",\n    ")}\n  ]}`;
  });
  return `{"format":"${FORMAT}","version":${FORMAT_VERSION},"revision":"${revision}","entities":[${blocks.join(",")}\n]}\n`;
}

function toRecord({ tenantId, entityId }: EntityBlock, line: MemoryLine): StoredRecord {
  const { expiresAt, embedding } = line;
  return {
    ...line,
    tenantId,
    entityId,
    attributes: JSON.stringify(line.attributes),
    createdAt: Date.parse(line.createdAt),
    storedAt: Date.parse(line.storedAt),
    expiresAt: expiresAt === undefined ? undefined : Date.parse(expiresAt),
    embedding: embedding && {
      id: embedding.id,
      vector: decodeVector(Buffer.from(embedding.vector, "base64")),
    },
  };
}

/** Refuses all that it does not fully understand, since the next write would drop it. */
export function decodeFile(bytes: Uint8Array, path: string): EntityDump[] {
  function refuse(problem: string, remedy = "Repair it or restore a backup."): never {
    throw new MemoryError("INCOMPATIBLE_STORE", `${path} ${problem}, and was left untouched. ${remedy}`);
  }
  function checked<T>(value: unknown, shape: Record<keyof T, Check>, where: string): T {
    if (!isObject(value)) refuse(`is damaged at ${where}`);
    for (const key in shape) if (!shape[key](value[key])) refuse(`is damaged at ${where}.${key}`);
    for (const key in value)
      if (!Object.hasOwn(shape, key)) refuse(`is damaged: ${where} has an unknown field`);
    return value as T;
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
  if (Number(file.version) > FORMAT_VERSION) {
    refuse(`has the newer format version ${Number(file.version)}`, "Upgrade @casemem/memory-json.");
  }

  const owners = new Set<string>();
  return checked<Record<keyof typeof FILE, unknown[]>>(file, FILE, "$").entities.map((value, i) => {
    const entity = checked<EntityBlock>(value, ENTITY, `entities[${i}]`);
    const { tenantId, entityId, stamp, epoch, lastSeq } = entity;
    const records = entity.memories.map((line, j) =>
      toRecord(entity, checked<MemoryLine>(line, MEMORY, `entities[${i}].memories[${j}]`)),
    );
    const sound =
      owners.add(JSON.stringify([tenantId, entityId])).size === i + 1 &&
      new Set(records.map(({ memoryId }) => memoryId)).size === records.length &&
      records.every(({ seq }, j) => seq < (records[j + 1]?.seq ?? lastSeq + 1));
    if (!sound) refuse(`is damaged: entities[${i}] repeats an id or is out of order`);
    return { tenantId, entityId, version: { stamp, epoch }, lastSeq, records };
  });
}
