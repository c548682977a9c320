import type { MemoryInput } from "@casemem/core";

export const TOP = 10;

export interface Row {
  id: number | string;
  text: string;
}

/** Another way to search one scope. */
export interface Searcher {
  /** The best `TOP`, by their position among the memories given. */
  search(question: string): Promise<Row[]> | Row[];
  /** Every row, for a peer that starts cold. */
  fetchAll(): Promise<Row[]> | Row[];
}

/** A driver used directly: one plain table or hash, one transaction a call. A table has the engine's own text index. */
export interface BareWriter {
  write(memories: MemoryInput[]): unknown;
  erase(entityId: string): unknown;
}

export interface BareTable extends BareWriter {
  /** The best `TOP` of the whole table, by the engine's own ranking. */
  search(question: string, until?: Date): Promise<Found[]> | Found[];
  /** Does the upkeep that makes searches quickest. */
  settle(): unknown;
}

export interface Found {
  entityId: string;
  memoryId: string;
}

export interface Peer {
  name: string;
  /** Each scope gets a table of its own, which spares the peer any filtering. */
  searcher(memories: MemoryInput[]): Promise<Searcher>;
  bare?: BareWriter | BareTable;
  close(): unknown;
}

/** A memory as the columns of the bare table. */
export function bareRow({
  tenantId,
  entityId,
  memoryId = crypto.randomUUID(),
  domain,
  caseId,
  text,
  attributes = {},
  createdAt,
}: MemoryInput): unknown[] {
  const now = Date.now();
  return [
    tenantId,
    entityId,
    memoryId,
    domain,
    caseId,
    text,
    JSON.stringify(attributes),
    createdAt?.getTime() ?? now,
    now,
  ];
}

export const BARE_TABLE = `CREATE TABLE IF NOT EXISTS bare (
  tenant_id text, entity_id text, memory_id text, domain text, case_id text, text text, attributes text,
  created_at bigint, stored_at bigint, PRIMARY KEY (tenant_id, entity_id, memory_id))`;

export const BARE_HIT = `entity_id AS "entityId", memory_id AS "memoryId", bare.text`;
