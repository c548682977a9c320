import type { MemoryStore } from "@casemem/core";

// These go by shape, so that a program needs the types of neither pg nor TypeORM.

interface PgClient {
  query(...args: never[]): unknown;
  escapeLiteral(text: string): string;
}

interface EntityManager {
  getRepository(...args: never[]): unknown;
  readonly queryRunner?: { connect(): Promise<unknown> };
}

export interface PostgresStore extends MemoryStore {
  /**
   * A store whose writes and erasures commit or roll back with `transaction`: the `EntityManager` of a TypeORM
   * transaction, or a `pg` client after `BEGIN`. It serves that one transaction, and need not be closed.
   */
  within(transaction: EntityManager | PgClient): MemoryStore;
}
