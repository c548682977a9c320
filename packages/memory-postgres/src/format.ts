import {
  decodeVector,
  type EntityKey,
  encodeVector,
  type IndexRow,
  type MemoryRecord,
  type StoredRecord,
} from "@casemem/core";
import { type Columns, type Projection, projection } from "@casemem/core/internal";

/** The caller knows the tenant and the entity, and an embedding takes two columns. */
type Field = Exclude<keyof MemoryRecord, keyof EntityKey | "embedding">;

/** The column of each field of a memory. Every read and write is made from this. */
const COLUMNS: Record<Field, [name: string, type: string]> = {
  domain: ["domain", "text"],
  memoryId: ["memory_id", "text"],
  caseId: ["case_id", "text"],
  factId: ["fact_id", "text"],
  sourceId: ["source_id", "text"],
  text: ["text", "text"],
  attributes: ["attributes", "text"],
  importance: ["importance", "float8"],
  createdAt: ["created_at", "bigint"],
  storedAt: ["stored_at", "bigint"],
  expiresAt: ["expires_at", "bigint"],
};
const FIELDS = Object.keys(COLUMNS) as Field[];

export interface WrittenColumn {
  name: string;
  type: string;
  value(record: MemoryRecord): unknown;
}

/** All of a memory's columns but its tenant, seq and stamp. */
export const WRITTEN_COLUMNS: readonly WrittenColumn[] = [
  { name: "entity_id", type: "text", value: ({ entityId }) => entityId },
  ...FIELDS.map((field): WrittenColumn => {
    const [name, type] = COLUMNS[field];
    return { name, type, value: (record) => record[field] };
  }),
  { name: "embedder_id", type: "text", value: ({ embedding }) => embedding?.id },
  { name: "embedding", type: "bytea", value: ({ embedding }) => embedding && encodeVector(embedding.vector) },
];

const EMBEDDING = {
  select: ["embedder_id", "encode(embedding, 'base64')"],
  decode: (id: string, vector: string) => ({ id, vector: decodeVector(Buffer.from(vector, "base64")) }),
};

/** An index reads the rounded vector, and the whole one only of a row that has no other. */
const ROUNDED = {
  select: ["encode(rounded, 'base64')", "embedder_id", "octet_length(embedding) / 4"],
  decode: (record: string, id: string, dimensions: number) => ({
    id,
    dimensions,
    record: Buffer.from(record, "base64"),
  }),
};
const UNROUNDED = {
  ...EMBEDDING,
  select: EMBEDDING.select.map((sql) => `CASE WHEN rounded IS NULL THEN ${sql} END`),
};

const SELECTED: Columns<Pick<MemoryRecord, Field>> = {
  ...(Object.fromEntries(FIELDS.map((field) => [field, COLUMNS[field][0]])) as Record<Field, string>),
  // As bytes, because a server with extra_float_digits below 1 rounds the decimal form.
  importance: {
    select: ["encode(float8send(importance), 'hex')"],
    decode: (hex: string) => Buffer.from(hex, "hex").readDoubleBE(),
  },
};

/** What a read wants of each row. */
interface Wanted {
  includeEmbeddings: boolean;
  withoutText?: boolean;
}

/** A read of many rows ends once it has this much, so that parsing the largest memories holds nobody up for long. */
export const PAGE_BYTES = 2_000_000;

/** What a row adds to a page. Postgres knows these lengths without reading the values. */
export function bytesSql({ includeEmbeddings, withoutText }: Wanted): string {
  const text = withoutText ? "" : " + octet_length(text)";
  return `octet_length(attributes)${text}${includeEmbeddings ? " + coalesce(octet_length(embedding), 0)" : ""}`;
}

/** Each starts with `seq`. */
interface Projections {
  /** Leaves the tenant and the entity to `toRecord`. */
  record: Projection<StoredRecord>;
  walked(wanted: Wanted): Projection<StoredRecord>;
  indexRow(wanted: { includeEmbeddings: boolean; includeAttributes?: boolean }): Projection<IndexRow>;
}

/** How to read one stored format. */
export interface Format extends Projections {
  version: number;
  /** Those that hold a tenant's data, in the order in which they are locked. */
  tables: readonly string[];
  fetchFunction: string;
  /** The columns of an entity's epoch, of a hold's id and of its `restrict`, as far as the format has them. */
  epoch: string;
  holdId: string | undefined;
  restricts: string | undefined;
  /** The ways in which a row is a version of a fact. They exclude each other, and each has an index. */
  ofFact: ((factId: string) => string)[];
  edits: string;
}

function projections(selected: typeof SELECTED, hasRounded: boolean): Projections {
  const shared = { seq: "seq", stamp: "stamp", embedding: undefined };
  const record: Columns<StoredRecord> = { tenantId: undefined, entityId: undefined, ...shared, ...selected };
  const { domain: _domain, ...indexed } = selected;
  const vector = (isWanted: boolean) => (isWanted ? EMBEDDING : undefined);
  // Small ones come too, since a whole row need not be fetched again as a hit.
  const withRole = `CASE WHEN octet_length(attributes) < 500 OR strpos(attributes, '"role"') > 0 THEN attributes END`;
  return {
    record: projection(record),
    walked: ({ includeEmbeddings, withoutText }) =>
      projection<StoredRecord>({
        ...record,
        text: withoutText ? "''" : record.text,
        embedding: vector(includeEmbeddings),
      }),
    indexRow: ({ includeEmbeddings, includeAttributes }) =>
      projection<IndexRow>({
        ...shared,
        ...indexed,
        attributes: includeAttributes ? indexed.attributes : withRole,
        embedding: includeEmbeddings && hasRounded ? UNROUNDED : vector(includeEmbeddings),
        rounded: includeEmbeddings && hasRounded ? ROUNDED : undefined,
      }),
  };
}

export const CURRENT: Format = {
  version: 3,
  tables: ["casemem_entities", "casemem_memories", "casemem_holds", "casemem_tickets"],
  fetchFunction: "casemem_fetch_3",
  epoch: "epoch_stamp",
  holdId: "id",
  restricts: "restricts",
  ...projections(SELECTED, true),
  ofFact: [(id) => `fact_id = ${id}`, (id) => `memory_id = ${id} AND fact_id IS NULL`],
  edits: "edits",
};

const FORMAT_2: Format = {
  ...CURRENT,
  ...projections(SELECTED, false),
  version: 2,
  fetchFunction: "casemem_fetch_2",
  epoch: "epoch",
  holdId: "hold_id",
  restricts: undefined,
};

const FORMAT_1: Format = {
  version: 1,
  tables: ["casemem_entities", "casemem_memories"],
  fetchFunction: "casemem_fetch",
  epoch: "epoch",
  holdId: undefined,
  restricts: undefined,
  ...projections({ ...SELECTED, factId: undefined, sourceId: undefined }, false),
  ofFact: [(id) => `memory_id = ${id}`],
  edits: "NULL",
};

/** Only a read-only store meets an earlier format. A later one that lets this release in is read as the current one. */
export function formatOf(version: number): Format {
  return [FORMAT_1, FORMAT_2][version - 1] ?? CURRENT;
}

export function toRecord({ read }: Projection<StoredRecord>, owner: EntityKey, row: unknown[]): StoredRecord {
  const record = read(row);
  record.tenantId = owner.tenantId;
  record.entityId = owner.entityId;
  return record;
}
