import { setTimeout as sleep } from "node:timers/promises";
import type { EntityKey, MemoryWrite, WriteResult } from "@casemem/core";
import { sqlState } from "@casemem/core/internal";
import { isServerAnswer } from "./errors.js";
import { WRITTEN_COLUMNS } from "./format.js";
import { entityNumber } from "./locks.js";
import type { PooledDatabase } from "./pooled-database.js";
import { indexedValues } from "./terms.js";

type Reply = [clockMs: number, seq: number | null, oldStamp: number | null, epoch: number];

/** casemem_add_3 has undone its work, and leaves it to `planWrite` to decide. */
const MAY_BE_RESTRICTED = "CM002";

/** casemem_add_3 takes four arguments, then `WRITTEN_COLUMNS` in their order, and then `indexedValues`. */
const ARGUMENTS = Array.from({ length: 7 + WRITTEN_COLUMNS.length }, (_, i) => `$${i + 1}`).join(", ");

/**
 * Stores one new memory in one round trip. The statement commits by itself, so if the network held it up it
 * could land after a later erasure. So it carries a deadline, and erasures wait out an unanswered one.
 */
export class QuickAdd {
  readonly #db: PooledDatabase;
  readonly #unanswered = new Set<EntityKey & { deadline: number }>();
  /** The server's clock less `performance.now()`. It errs low, and each reply renews it. */
  #clockOffset: number | undefined;

  constructor(db: PooledDatabase) {
    this.#db = db;
  }

  /** Gives `undefined`, having changed nothing, when the write needs a full transaction. */
  add(write: MemoryWrite, stamp: number): Promise<WriteResult | undefined> | undefined {
    if (write.replaces || write.requiresSource || (write.ticket ?? write.underHold) !== undefined)
      return undefined;
    return this.#db
      .inShareOf(write.tenantId, () => this.#send(write, stamp))
      .catch((error) => (sqlState(error) === MAY_BE_RESTRICTED ? undefined : Promise.reject(error)));
  }

  #send(write: MemoryWrite, stamp: number): Promise<WriteResult | undefined> {
    const db = this.#db;
    const { tenantId, entityId, createdAt } = write;
    return db.borrow(async (query) => {
      const deadline = performance.now() + db.timeoutMs;
      const [reply] = await query<Reply>(`SELECT * FROM "${db.schema}".casemem_add_3(${ARGUMENTS})`, [
        entityNumber(db.schema, write),
        // The first call only reads the clock.
        this.#clockOffset === undefined ? 0 : Math.floor(deadline + this.#clockOffset),
        tenantId,
        stamp,
        ...WRITTEN_COLUMNS.map(({ value }) => value(write)),
        ...indexedValues(tenantId, write),
      ]).catch((error) => {
        if (!isServerAnswer(error)) this.#noteUnanswered({ tenantId, entityId, deadline });
        throw error;
      });
      const [clockMs, seq, oldStamp, epoch] = reply as Reply;
      this.#clockOffset = clockMs - performance.now();
      if (seq === null) return undefined;
      const before = oldStamp === null ? undefined : { stamp: oldStamp, epoch };
      return { before, after: { stamp, epoch }, outcomes: [{ change: "added", seq, createdAt }] };
    });
  }

  /** Resolves once no unanswered write to the entity, or to any of the tenant's, can still start. */
  async settled(tenantId: string, entityId?: string): Promise<void> {
    for (const lost of [...this.#unanswered]) {
      if (lost.tenantId !== tenantId || (entityId ?? lost.entityId) !== lost.entityId) continue;
      await sleep(Math.max(0, lost.deadline - performance.now()) + 1);
    }
  }

  #noteUnanswered(lost: EntityKey & { deadline: number }): void {
    this.#unanswered.add(lost);
    setTimeout(() => this.#unanswered.delete(lost), this.#db.timeoutMs).unref();
  }
}
