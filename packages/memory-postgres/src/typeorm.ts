import type { Memory } from "@casemem/core";
import { EntitySchema, type EntitySchemaColumnOptions, type ValueTransformer } from "typeorm";

/** A row of `casemem_memories`. Expired memories and earlier versions of facts are rows too. */
export interface MemoryRow {
  readonly tenantId: string;
  readonly entityId: string;
  readonly memoryId: string;
  readonly domain: string;
  readonly caseId: string | null;
  readonly factId: string | null;
  readonly sourceId: string | null;
  readonly text: string;
  readonly attributes: Memory["attributes"];
  readonly importance: number | null;
  readonly createdAt: Date;
  readonly storedAt: Date;
  readonly expiresAt: Date | null;
  /** The row's number in the entity's write order. */
  readonly seq: number;
}

/** A row of `casemem_entities`: an entity that has memories. */
export interface EntityRow {
  readonly tenantId: string;
  readonly entityId: string;
}

type Column = EntitySchemaColumnOptions;

/** TypeORM also passes nulls, and what a query leaves out. */
function converting<Stored, Value>(
  from: (stored: Stored) => Value,
  to: (value: Value) => unknown,
): ValueTransformer {
  return {
    from: (stored) => (stored === null || stored === undefined ? stored : from(stored)),
    to: (value) => (value === null || value === undefined ? value : to(value)),
  };
}

const KEY: Column = { type: "text", primary: true };
const TEXT: Column = { type: "text" };
const TIME: Column = { type: "bigint", transformer: converting((ms) => new Date(Number(ms)), Number) };
const optional = (column: Column): Column => ({ ...column, nullable: true });

function readOnlyEntity<Row>(
  schema: string,
  tableName: string,
  columns: Record<keyof Row, Column>,
): EntitySchema<Row> {
  const named = Object.entries<Column>(columns).map(([property, column]) => {
    const name = property.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    return [property, { ...column, name, insert: false, update: false }];
  });
  return new EntitySchema<Row>({
    name: `${schema}.${tableName}`,
    schema,
    tableName,
    columns: Object.fromEntries(named),
    synchronize: false,
  });
}

/** The store's tables, for the application's own queries. `synchronize` and generated migrations leave them alone. */
export function memoryEntities({ schema = "casemem" }: { schema?: string } = {}): {
  MemoryRow: EntitySchema<MemoryRow>;
  EntityRow: EntitySchema<EntityRow>;
} {
  return {
    MemoryRow: readOnlyEntity<MemoryRow>(schema, "casemem_memories", {
      tenantId: KEY,
      entityId: KEY,
      memoryId: KEY,
      domain: TEXT,
      caseId: optional(TEXT),
      factId: optional(TEXT),
      sourceId: optional(TEXT),
      text: TEXT,
      attributes: { ...TEXT, transformer: converting(JSON.parse, JSON.stringify) },
      importance: optional({ type: "double precision" }),
      createdAt: TIME,
      storedAt: TIME,
      expiresAt: optional(TIME),
      seq: { type: "bigint", transformer: converting(Number, Number) },
    }),
    EntityRow: readOnlyEntity<EntityRow>(schema, "casemem_entities", { tenantId: KEY, entityId: KEY }),
  };
}
