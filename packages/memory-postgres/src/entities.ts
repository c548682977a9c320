import { EntitySchema, type EntitySchemaColumnOptions } from "typeorm";

type Columns = Record<string, EntitySchemaColumnOptions>;

const key = { type: "text", primary: true } as const;

const ENTITY_COLUMNS: Columns = {
  tenant_id: key,
  entity_id: key,
  stamp: { type: "bigint" },
  epoch: { type: "bigint" },
  last_seq: { type: "bigint" },
};

const MEMORY_COLUMNS: Columns = {
  tenant_id: key,
  entity_id: key,
  memory_id: key,
  seq: { type: "bigint" },
  stamp: { type: "bigint" },
  domain: { type: "text" },
  case_id: { type: "text", nullable: true },
  text: { type: "text" },
  attributes: { type: "text" },
  importance: { type: "double precision", nullable: true },
  created_at: { type: "bigint" },
  stored_at: { type: "bigint" },
  expires_at: { type: "bigint", nullable: true },
  embedder_id: { type: "text", nullable: true },
  embedding: { type: "bytea", nullable: true },
};

/** The tables as TypeORM sees them. The SQL migrations make them, and `diagnose` compares the two. */
export function entitySchemas(schema: string): EntitySchema[] {
  return Object.entries({ casemem_entities: ENTITY_COLUMNS, casemem_memories: MEMORY_COLUMNS }).map(
    ([name, columns]) => new EntitySchema({ name, tableName: name, schema, columns, synchronize: false }),
  );
}
