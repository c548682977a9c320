import {
  decodeVector,
  type EntityKey,
  encodeVector,
  type IndexRow,
  type MemoryRecord,
  type StoredRecord,
} from "@casemem/core";
import { type Columns, type Projection, projection } from "@casemem/core/internal";
import type { Value } from "./driver.js";

/** The entity's key stands for its tenant and id, and an embedding takes two columns. */
type Field = Exclude<keyof MemoryRecord, keyof EntityKey | "embedding">;

/** The column of each field of a memory. Every read and write is made from this. */
const COLUMNS: Record<Field, string> = {
  domain: "domain",
  memoryId: "memory_id",
  caseId: "case_id",
  factId: "fact_id",
  sourceId: "source_id",
  text: "text",
  attributes: "attributes",
  importance: "importance",
  createdAt: "created_at",
  storedAt: "stored_at",
  expiresAt: "expires_at",
};
const FIELDS = Object.keys(COLUMNS) as Field[];

const EMBEDDING = {
  select: ["embedder_id", "embedding"],
  decode: (id: string, bytes: Uint8Array) => ({ id, vector: decodeVector(bytes) }),
};

export const SEQ = "position & 4294967295";
export const WRITTEN_COLUMNS: readonly string[] = [...Object.values(COLUMNS), ...EMBEDDING.select];

export function writtenValues(record: MemoryRecord): Value[] {
  const { embedding } = record;
  const values = FIELDS.map((field): Value => record[field] ?? null);
  values.push(embedding?.id ?? null, embedding ? encodeVector(embedding.vector) : null);
  return values;
}

/** How to read one stored format, where `e` is the table of entities and `m` that of memories. */
export interface Format {
  version: 1 | 2 | 3;
  /** The table of entities, with the column `short_key`. */
  entities: string;
  /** The table of holds, with the columns `id` and `restricts`. */
  holds: string | undefined;
  /** The condition that no hold restricts the row, as core's `restrictionsOn` decides. Each read for use has it. */
  unrestricted: string;
  /** Leaves the tenant and the entity to the caller. */
  record: Projection<StoredRecord>;
  recordWithVector: Projection<StoredRecord>;
  recordWithoutText: Projection<StoredRecord>;
  /** Takes one parameter: whether to give all attributes. */
  indexRow: Projection<IndexRow>;
  indexRowWithVector: Projection<IndexRow>;
  /** The ways in which a row is a version of a fact. They exclude each other, and each has an index. */
  ofFact: ((factId: string) => string)[];
  edits: string;
}

function projections(
  columns: Record<Field, string | undefined>,
): Omit<Format, "version" | "entities" | "holds" | "unrestricted" | "ofFact" | "edits"> {
  const shared = { seq: `${SEQ} AS seq`, stamp: "m.stamp", embedding: undefined };
  const record: Columns<StoredRecord> = { tenantId: undefined, entityId: undefined, ...shared, ...columns };
  const { domain: _domain, ...indexed } = columns;
  const indexRow: Columns<IndexRow> = {
    ...shared,
    ...indexed,
    // Fetching a few hits again costs less here than reading every row whole.
    storedAt: undefined,
    sourceId: undefined,
    rounded: undefined,
    attributes: `CASE WHEN ? OR instr(attributes, '"role"') THEN attributes END AS attributes`,
  };
  return {
    record: projection(record),
    recordWithVector: projection<StoredRecord>({ ...record, embedding: EMBEDDING }),
    recordWithoutText: projection<StoredRecord>({ ...record, text: "'' AS text" }),
    indexRow: projection(indexRow),
    indexRowWithVector: projection<IndexRow>({ ...indexRow, embedding: EMBEDDING }),
  };
}

export const CURRENT: Format = {
  version: 3,
  entities: "casemem_entities",
  holds: "casemem_holds",
  unrestricted: `NOT EXISTS (
    SELECT 1 FROM casemem_holds h WHERE h.tenant_id = e.tenant_id AND h.entity_id = e.entity_id AND h.restricts
      AND coalesce(h.domain, m.domain) = m.domain AND coalesce(h.case_id, m.case_id) IS m.case_id)`,
  ...projections(COLUMNS),
  ofFact: [(id) => `fact_id = ${id}`, (id) => `memory_id = ${id} AND fact_id IS NULL`],
  edits: "(SELECT log FROM casemem_edits WHERE entity_key = e.short_key)",
};

const FORMAT_2: Format = {
  ...CURRENT,
  version: 2,
  entities: "(SELECT *, key AS short_key FROM casemem_entities)",
  holds: "(SELECT *, hold_id AS id, 0 AS restricts FROM casemem_holds)",
  unrestricted: "1",
};

const FORMAT_1: Format = {
  version: 1,
  entities: FORMAT_2.entities,
  holds: undefined,
  unrestricted: "1",
  ...projections({ ...COLUMNS, factId: undefined, sourceId: undefined }),
  ofFact: [(id) => `memory_id = ${id}`],
  edits: "NULL",
};

/** Only a read-only store meets an earlier format. A later one that lets this release in is read as the current one. */
export function formatOf(version: number): Format {
  return [FORMAT_1, FORMAT_2][version - 1] ?? CURRENT;
}
