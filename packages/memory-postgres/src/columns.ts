import type { Format } from "./format.js";

/** The type of each, by name. */
type Columns = Record<string, string>;

/** What each stored format changed, by table. `null` marks a column that went, or that lost that name. */
const CHANGES: Record<string, Record<string, string | null>>[] = [
  {
    casemem_entities: {
      tenant_id: "text",
      entity_id: "text",
      stamp: "bigint",
      epoch: "bigint",
      last_seq: "bigint",
    },
    casemem_memories: {
      tenant_id: "text",
      entity_id: "text",
      memory_id: "text",
      seq: "bigint",
      stamp: "bigint",
      domain: "text",
      case_id: "text",
      text: "text",
      attributes: "text",
      importance: "double precision",
      created_at: "bigint",
      stored_at: "bigint",
      expires_at: "bigint",
      embedder_id: "text",
      embedding: "bytea",
    },
  },
  {
    casemem_entities: { edits: "text" },
    casemem_memories: { fact_id: "text", source_id: "text" },
    casemem_holds: {
      tenant_id: "text",
      entity_id: "text",
      hold_id: "text",
      domain: "text",
      case_id: "text",
      reference: "text",
      created_at: "bigint",
    },
    casemem_tickets: {
      tenant_id: "text",
      entity_id: "text",
      ticket: "text",
      domain: "text",
      case_id: "text",
      expires_at: "bigint",
    },
  },
  {
    casemem_entities: { epoch: null, epoch_stamp: "bigint" },
    casemem_memories: { terms: "integer[]", signs: "bit varying", rounded: "bytea" },
    casemem_holds: { hold_id: null, id: "text", restricts: "boolean" },
    casemem_tickets: { entity_id: null, domain: null, case_id: null, key: "text" },
  },
];

/** The columns that a table must have. The SQL migrations make them, and `diagnose` compares the two. */
export function columnsOf(table: string, { version }: Format): Columns {
  const all: Columns = Object.assign({}, ...CHANGES.slice(0, version).map((changed) => changed[table]));
  return Object.fromEntries(Object.entries(all).filter(([, type]) => type !== null));
}
