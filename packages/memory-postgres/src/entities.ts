import { EntitySchema, type EntitySchemaColumnOptions } from "typeorm";
import type { Format } from "./format.js";

type Columns = Record<string, EntitySchemaColumnOptions>;

const key = { type: "text", primary: true } as const;
const optionalText = { type: "text", nullable: true } as const;

/** The tables and columns that each stored format added. */
const ADDED: Record<string, Columns>[] = [
  {
    casemem_entities: {
      tenant_id: key,
      entity_id: key,
      stamp: { type: "bigint" },
      epoch: { type: "bigint" },
      last_seq: { type: "bigint" },
    },
    casemem_memories: {
      tenant_id: key,
      entity_id: key,
      memory_id: key,
      seq: { type: "bigint" },
      stamp: { type: "bigint" },
      domain: { type: "text" },
      case_id: optionalText,
      text: { type: "text" },
      attributes: { type: "text" },
      importance: { type: "double precision", nullable: true },
      created_at: { type: "bigint" },
      stored_at: { type: "bigint" },
      expires_at: { type: "bigint", nullable: true },
      embedder_id: optionalText,
      embedding: { type: "bytea", nullable: true },
    },
  },
  {
    casemem_entities: { edits: optionalText },
    casemem_memories: { fact_id: optionalText, source_id: optionalText },
    casemem_holds: {
      tenant_id: key,
      entity_id: key,
      hold_id: key,
      domain: optionalText,
      case_id: optionalText,
      reference: { type: "text" },
      created_at: { type: "bigint" },
    },
    casemem_tickets: {
      tenant_id: key,
      entity_id: key,
      ticket: key,
      domain: optionalText,
      case_id: optionalText,
      expires_at: { type: "bigint" },
    },
  },
];

/** The tables as TypeORM sees them. The SQL migrations make them, and `diagnose` compares the two. */
export function entitySchemas(schema: string, { version, tables }: Format): EntitySchema[] {
  return tables.map((name) => {
    const columns: Columns = Object.assign({}, ...ADDED.slice(0, version).map((added) => added[name]));
    return new EntitySchema({ name, tableName: name, schema, columns, synchronize: false });
  });
}
