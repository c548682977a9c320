import {
  decodeVector,
  type EntityKey,
  encodeVector,
  type HoldRecord,
  type IndexRow,
  MemoryError,
  type MemoryRecord,
  type MemoryWrite,
  type StoredEmbedding,
  type StoredRecord,
} from "@casemem/core";
import { saysTheSame } from "@casemem/core/internal";
import { KeyPair } from "./cipher.js";
import type { KeyRecord } from "./keys/key-store.js";
import type { Secret } from "./root.js";

/** Kept for a recovery, since a backup of the key store may have the key from before it was given the id. */
type Owner = { entityId?: string };
type Content = Pick<
  StoredRecord,
  "memoryId" | "domain" | "caseId" | "factId" | "sourceId" | "attributes" | "text"
> &
  Owner;
type HoldContent = Pick<HoldRecord, "holdId" | "domain" | "caseId" | "reference"> & Owner;
type Kind = "domain" | "case" | "memory" | "hold";
type Ids = { domain?: string; caseId?: string; memoryId?: string };

/** A stored vector must be finite floats, which hold this many bytes exactly. */
const BYTES_PER_FLOAT = 3;

function damaged(what: string): never {
  throw new MemoryError(
    "INCOMPATIBLE_STORE",
    `A sealed ${what} was changed or moved, and does not open. Restore the store from a backup, or erase that entity.`,
  );
}

/** The first float is the number of bytes. */
function asFloats(bytes: Buffer): Float32Array {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / BYTES_PER_FLOAT) * BYTES_PER_FLOAT);
  const floats = new Float32Array(1 + padded.length / BYTES_PER_FLOAT);
  floats[0] = bytes.length;
  for (let i = 1; i < floats.length; i++)
    floats[i] = padded.readUIntLE((i - 1) * BYTES_PER_FLOAT, BYTES_PER_FLOAT);
  return floats;
}

function asBytes(floats: Float32Array): Buffer {
  const bytes = Buffer.alloc(floats.length * BYTES_PER_FLOAT);
  for (let i = 1, at = 0; i < floats.length; i++)
    for (let shift = 0; shift < 8 * BYTES_PER_FLOAT; shift += 8) bytes[at++] = (floats[i] as number) >> shift;
  return bytes.subarray(0, floats[0]);
}

/** One entity's key, and how its rows and holds are stored under it. */
export class EntitySeal {
  /** The entity as the store knows it: by a random handle, which says nothing once its key has gone. */
  readonly stored: EntityKey;
  readonly entityId: string | undefined;
  /** The entry of the key store's log that last changed the key. */
  readonly seq: number;
  readonly madeAt: number;
  readonly #keys: KeyPair;
  /** Calls repeat their domain and case, and an HMAC is a large part of a small call. */
  readonly #latest: Partial<Record<Kind, { id: string; name: string }>> = {};

  constructor({ tenantId, handle, seq }: KeyRecord, { keys, entityId, madeAt }: Secret) {
    this.stored = { tenantId, entityId: handle };
    this.entityId = entityId;
    this.seq = seq;
    this.madeAt = madeAt;
    this.#keys = new KeyPair(Buffer.from(keys, "base64"));
  }

  get handle(): string {
    return this.stored.entityId;
  }

  /** A fact or a source is named by a memory's id, so the three share their names. */
  nameOf<Id extends string | undefined>(kind: Kind, id: Id): Id {
    if (!id) return id;
    if (this.#latest[kind]?.id !== id) this.#latest[kind] = { id, name: this.#keys.name(kind, id) };
    return this.#latest[kind].name as Id;
  }

  /** A request or a place, with the stored names in place of its ids. */
  locate<T extends Ids>(request: T): T & EntityKey {
    const { domain, caseId, memoryId } = request;
    return {
      ...request,
      ...this.stored,
      domain: this.nameOf("domain", domain),
      caseId: this.nameOf("case", caseId),
      memoryId: this.nameOf("memory", memoryId),
    };
  }

  sealWrite(write: MemoryWrite): MemoryWrite {
    const { replaces, embedding, underHold } = write;
    const row = this.#sealRecord(write);
    return Object.assign(row, {
      embedding: embedding && this.sealEmbedding(embedding, row.memoryId),
      underHold: this.nameOf("hold", underHold),
      replaces: replaces && this.#sealRecord(replaces),
      // The same words are encrypted differently each time.
      saysTheSameAs: (stored: { text: string }) =>
        saysTheSame(this.#contentOf(stored.text, row.domain, row.memoryId), write),
    });
  }

  openRecord(record: StoredRecord, entityId: string): StoredRecord {
    return Object.assign(this.openRow(record, record.domain), { entityId });
  }

  /** `domain` is the stored name. */
  openRow<Row extends IndexRow>(row: Row, domain: string): Row {
    const content = this.#contentOf(row.text, domain, row.memoryId as string);
    const { caseId, factId, sourceId } = content;
    const embedding = row.embedding && this.#openEmbedding(row.embedding, row.memoryId as string);
    // Spreads take several times as long, which shows in a first question.
    return Object.assign({}, row, content, { caseId, factId, sourceId, embedding });
  }

  /** `memoryId` is the stored name. */
  sealEmbedding({ id, vector }: StoredEmbedding, memoryId: string): StoredEmbedding {
    return { id, vector: asFloats(this.#keys.encrypt(encodeVector(vector), `vector\0${memoryId}\0${id}`)) };
  }

  sealHold(hold: HoldRecord): HoldRecord {
    const { entityId, holdId, domain, caseId, reference } = hold;
    const content: HoldContent = { entityId, holdId, domain, caseId, reference };
    const name = this.nameOf("hold", holdId);
    return {
      ...hold,
      ...this.stored,
      holdId: name,
      domain: this.nameOf("domain", domain),
      caseId: this.nameOf("case", caseId),
      reference: this.#keys.seal(content, `hold\0${name}`),
    };
  }

  openHold(hold: HoldRecord): HoldRecord {
    const { holdId, domain, caseId, reference } = this.#contentOfHold(hold);
    return { ...hold, entityId: this.entityId as string, holdId, domain, caseId, reference };
  }

  /** The entity's id, as a stored row or hold has it. */
  entityIdIn(stored: StoredRecord | HoldRecord): string | undefined {
    if ("holdId" in stored) return this.#contentOfHold(stored).entityId;
    return this.#contentOf(stored.text, stored.domain, stored.memoryId).entityId;
  }

  /** Without its vector. */
  #sealRecord<T extends MemoryRecord>(record: T): T {
    const { entityId, memoryId, domain, caseId, factId, sourceId, attributes, text } = record;
    const content: Content = { entityId, memoryId, domain, caseId, factId, sourceId, attributes, text };
    const row = this.locate(record);
    return Object.assign(row, {
      factId: this.nameOf("memory", factId),
      sourceId: this.nameOf("memory", sourceId),
      text: this.#keys.seal(content, `memory\0${row.domain}\0${row.memoryId}`),
      attributes: "{}",
      embedding: undefined,
    });
  }

  #contentOf(text: string, domain: string, memoryId: string): Content {
    return this.#keys.open<Content>(text, `memory\0${domain}\0${memoryId}`) ?? damaged("memory");
  }

  #contentOfHold({ reference, holdId }: HoldRecord): HoldContent {
    return this.#keys.open<HoldContent>(reference, `hold\0${holdId}`) ?? damaged("hold");
  }

  #openEmbedding({ id, vector }: StoredEmbedding, memoryId: string): StoredEmbedding {
    return {
      id,
      vector: decodeVector(
        this.#keys.decrypt(asBytes(vector), `vector\0${memoryId}\0${id}`) ?? damaged("vector"),
      ),
    };
  }
}
