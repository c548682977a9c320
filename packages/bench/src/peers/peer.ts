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

/** A driver used directly: one plain table or hash, one transaction a call. */
export interface BareWriter {
  write(memories: MemoryInput[]): unknown;
  erase(entityId: string): unknown;
}

export interface Peer {
  name: string;
  /** Each scope gets a table of its own, which spares the peer any filtering. */
  searcher(memories: MemoryInput[]): Promise<Searcher>;
  bare?: BareWriter;
  close(): unknown;
}

/** A memory as the columns of the bare table. */
export function bareRow({
  tenantId,
  entityId,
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
    crypto.randomUUID(),
    domain,
    caseId,
    text,
    JSON.stringify(attributes),
    createdAt?.getTime() ?? now,
    now,
  ];
}

export const BARE_TABLE = `CREATE TABLE bare (
  tenant_id text, entity_id text, memory_id text, domain text, case_id text, text text, attributes text,
  created_at bigint, stored_at bigint, PRIMARY KEY (tenant_id, entity_id, memory_id))`;
