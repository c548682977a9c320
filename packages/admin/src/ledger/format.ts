import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createSecretKey,
  type KeyObject,
  randomBytes,
} from "node:crypto";
import {
  type Erasure,
  type ErasureTarget,
  MemoryError,
  type MemoryErrorCode,
  type MemoryRef,
} from "@casemem/core";

const FORMAT = "casemem-ledger";
const VERSION = 1;
const CIPHER = "aes-256-gcm";
const [NONCE_BYTES, TAG_BYTES] = [12, 16];
/** The characters of a memory's name, which hold 96 bits. */
export const NAME_LENGTH = 16;
const SIGNED_LINE = /^(\{.*),"mac":"([\w-]{43})"\}\r?$/s;

/** An `ErasureTarget` with its ids hashed and its times in ISO 8601. */
export interface HashedTarget {
  tenant: string;
  entity?: string;
  domain?: string;
  case?: string;
  /**
   * A memory's id, or a fact's, hashed as such. A fact has no field of its own, because a reader that did not know
   * the field would take the target for a whole domain.
   */
  memory?: string;
  expired?: true;
  expiredBy?: string;
  createdBefore?: string;
  storedBefore?: string;
  importanceBelow?: number;
}

/** A target that an outcome covers in its own right, up to a time of its own. */
export interface CoveredTarget extends HashedTarget {
  storedThrough: string;
}

/** Words taken out of memories. It is no target, so that a reader that does not know it erases nothing for it. */
export interface Redaction {
  tenant: string;
  /** The entity whose words they are, if that was said. */
  about?: string;
  words: HashedTerm[];
  memories: { entity: string; memory: string }[];
  /** The latest `storedAt` among them. Without it, the entry rests on its job's clock. */
  storedThrough?: string;
}

/** A term, known by the hash of its plain form and the number of its letters and digits. */
export interface HashedTerm {
  hash: string;
  length: number;
}

/** A memory whose text was replaced. Like a redaction, it is no target. */
export interface Rectification {
  tenant: string;
  entity: string;
  memory: string;
  /** The `storedAt` of the version that was replaced. */
  storedThrough: string;
  /** Hashes of its text before and after. */
  wrong: string;
  right: string;
}

/** What an erasure saw of the memories that it was about to remove. Each list is its hashes, run together. */
export interface Sight {
  count: number;
  /** Absent if there were too many. */
  names?: string;
  /** The latest times among them. */
  storedThrough?: string;
  createdThrough?: string;
  /** Whose they were, unless the erasure was of one entity. */
  entities?: string;
  /** Of a purge: the names of the other memories that it selected, which were held. */
  kept?: string;
}

/** The store in which a change was made, and those that it was copied from. Each is known by its own id. */
export interface Lineage {
  store?: string;
  /** The stores that it took over whole. A backup of one of them lacks this store's changes too. */
  successorOf?: string[];
  /** The stores that it took only some tenants from, and that go on beside it. */
  splitFrom?: string[];
}

/** Written before the delete. */
export interface Intent extends Lineage {
  type: "intent";
  at: string;
  kind: Erasure["kind"] | "redact" | "rectify";
  backend: string;
  /** On a sealed store: the latest entry of its key store's log. A key that is no older than that came afterwards. */
  keyEntry?: number;
  /** Set if some of the store's keys were lost, so that the change may not have seen all that it was for. */
  keysLost?: true;
  actor?: string;
  reference?: string;
  targets: HashedTarget[];
  /** Without it, the entry rests on its job's clock. */
  saw?: Sight;
  redaction?: Redaction;
  rectification?: Rectification;
}

/** Written after it. `at` is when the delete began. */
export interface Outcome {
  type: "outcome";
  of: number;
  at: string;
  erased?: number;
  error?: MemoryErrorCode;
  /** Set when the refusal was a legal hold's. */
  held?: true;
  /** What was removed that the intent does not cover, such as the entities erased before a hold refused the rest. */
  also?: CoveredTarget[];
  /** Of a redaction: the places in its list of the memories that it was refused. */
  spared?: number[];
  /** The places of those whose update met an outage, and the latest `storedAt` of a version that had the words. */
  unsure?: number[];
  storedThrough?: string;
  /** Of a purge: the names of memories that it saw and then left, such as under a hold that was placed meanwhile. */
  kept?: string;
}

/** A hold, a release or a revocation. A replay needs its ids even if the store has none of them, so they are encrypted. */
export interface Safeguard extends Lineage, Pick<Intent, "at" | "actor"> {
  type: "safeguard";
  kind: "hold" | "release" | "revoke";
  sealed: string;
}

/** A ledger that ends in `moved` is closed. Its copy goes on with `arrived`. */
export type Move = { type: "moved"; at: string; to: string } | { type: "arrived"; at: string };

export type Body = Intent | Outcome | Safeguard | Move;

export type Entry = Body & { seq: number };

/** A place in the chain. The header is entry 0. */
export interface Link {
  seq: number;
  mac: string;
}

/** Whether an entry of this kind names all of an entity. */
export function isWhole(kind: Intent["kind"]): boolean {
  return kind === "eraseEntity" || kind === "eraseEntityAcrossTenants" || kind === "eraseTenant";
}

export function formatHead({ seq, mac }: Link): string {
  return `${seq}:${mac}`;
}

export function damagedLedger(path: string, problem: string, options?: ErrorOptions): MemoryError {
  return new MemoryError(
    "INCOMPATIBLE_STORE",
    `The ledger ${path} ${problem}. Put back an intact copy; until then it cannot be trusted or added to.`,
    options,
  );
}

export function movedLedger(path: string, to: string): MemoryError {
  return new MemoryError("BAD_CONFIG", `The ledger ${path} has moved to ${to}. Point CASEMEM_LEDGER there.`);
}

/** The place in the chain that a line claims, unchecked. */
export function claimedLink(line: string): Link {
  return { seq: Number(/^\{"seq":(\d+),/.exec(line)?.[1] ?? 0), mac: SIGNED_LINE.exec(line)?.[2] ?? "" };
}

/** Whether a last line with no line end is the start of the next entry, as a crash leaves it. */
export function isTorn(tail: string, previousLine: string): boolean {
  // After a power cut, a file can have its new length but zeros for its new bytes.
  const [line = ""] = tail.split("\0", 1);
  const start = `{"seq":${claimedLink(previousLine).seq + 1},`;
  return start.startsWith(line) || (line.startsWith(start) && !/"mac":"[^"]*"\}/.test(line));
}

/** Signs and checks lines, and hashes ids, under keys derived from one secret. */
export class LedgerCodec {
  readonly #path: string;
  readonly #chainKey: KeyObject;
  readonly #idKey: KeyObject;
  readonly #sealKey: KeyObject;
  readonly #fingerprint: string;
  #lastTenant: { id: string; hash: string } | undefined;

  constructor(path: string, secret: string) {
    const derive = (purpose: string) => createHmac("sha256", secret).update(`${FORMAT} ${purpose}`).digest();
    this.#path = path;
    this.#chainKey = createSecretKey(derive("chain"));
    this.#idKey = createSecretKey(derive("ids"));
    this.#sealKey = createSecretKey(derive("safeguards"));
    this.#fingerprint = derive("fingerprint").toString("hex", 0, 8);
  }

  /** The tenant is part of every hash, so one person cannot be followed from tenant to tenant. */
  hashId(
    field: "tenant" | "entity" | "domain" | "case" | "memory" | "fact" | "actor" | "words" | "text" | "name",
    tenantId: string,
    id: string,
  ): string {
    return createHmac("sha256", this.#idKey)
      .update(`${field}\0${tenantId}\0${id}`)
      .digest("base64url")
      .slice(0, 22);
  }

  hashTenant(tenantId: string): string {
    if (this.#lastTenant?.id !== tenantId)
      this.#lastTenant = { id: tenantId, hash: this.hashId("tenant", tenantId, tenantId) };
    return this.#lastTenant.hash;
  }

  nameOf({ tenantId, entityId, memoryId }: MemoryRef): string {
    return this.hashId("name", tenantId, `${entityId}\0${memoryId}`).slice(0, NAME_LENGTH);
  }

  encrypt(text: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#sealKey, nonce);
    return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString(
      "base64url",
    );
  }

  decrypt(sealed: string): string {
    const bytes = Buffer.from(sealed, "base64url");
    const decipher = createDecipheriv(CIPHER, this.#sealKey, bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([
      decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)),
      decipher.final(),
    ]).toString();
  }

  /** The memory is part of the hash, so equal texts cannot be told. */
  hashText({ tenantId, entityId, memoryId }: MemoryRef, text: string): string {
    return this.hashId("text", tenantId, `${entityId}\0${memoryId}\0${text}`);
  }

  hashTarget(target: ErasureTarget): HashedTarget {
    const { tenantId, entityId, domain, caseId, memoryId, factId } = target;
    return {
      tenant: this.hashTenant(tenantId),
      entity: entityId && this.hashId("entity", tenantId, entityId),
      domain: domain && this.hashId("domain", tenantId, domain),
      case: caseId && this.hashId("case", tenantId, caseId),
      memory: factId
        ? this.hashId("fact", tenantId, factId)
        : memoryId && this.hashId("memory", tenantId, memoryId),
      expired: target.expired,
      expiredBy: target.expiredBy?.toISOString(),
      createdBefore: target.createdBefore?.toISOString(),
      storedBefore: target.storedBefore?.toISOString(),
      importanceBelow: target.importanceBelow,
    };
  }

  header(): { line: string; link: Link } {
    const id = randomBytes(12).toString("base64url");
    return this.#sign({ format: FORMAT, version: VERSION, keyFingerprint: this.#fingerprint, id }, 0, "");
  }

  entry(body: Body, previous: Link): { line: string; link: Link } {
    const seq = previous.seq + 1;
    return this.#sign({ seq, ...body }, seq, previous.mac);
  }

  readHeader(line: string): Link {
    if (!line.startsWith(`{"format":"${FORMAT}",`))
      throw damagedLedger(this.#path, "has no casemem ledger header");
    const version = Number(/"version":(\d+)/.exec(line)?.[1]);
    if (version > VERSION) {
      throw new MemoryError(
        "INCOMPATIBLE_STORE",
        `The ledger ${this.#path} has format version ${version}, and this casemem reads ${VERSION}. Upgrade casemem.`,
      );
    }
    const fingerprint = /"keyFingerprint":"(\w+)"/.exec(line)?.[1];
    if (fingerprint !== undefined && fingerprint !== this.#fingerprint) {
      throw new MemoryError(
        "BAD_CONFIG",
        `Wrong key for the ledger ${this.#path}: its key has the fingerprint ${fingerprint}, and this one has ${this.#fingerprint}. Give the key it was created with.`,
      );
    }
    return this.#check(line, 0, "").link;
  }

  readEntry(line: string, previous: Link): { entry: Entry; link: Link } {
    const { body, link } = this.#check(line, previous.seq + 1, previous.mac);
    return { entry: JSON.parse(`${body}}`), link };
  }

  #mac(previousMac: string, body: string): string {
    return createHmac("sha256", this.#chainKey)
      .update(previousMac + body)
      .digest("base64url");
  }

  #sign(fields: object, seq: number, previousMac: string): { line: string; link: Link } {
    const body = JSON.stringify(fields).slice(0, -1);
    const mac = this.#mac(previousMac, body);
    return { line: `${body},"mac":"${mac}"}`, link: { seq, mac } };
  }

  #check(line: string, seq: number, previousMac: string): { body: string; link: Link } {
    const [, body, mac] = SIGNED_LINE.exec(line) ?? [];
    if (body === undefined || mac !== this.#mac(previousMac, body)) {
      throw damagedLedger(this.#path, `has been edited: its chain breaks at line ${seq + 1}`);
    }
    return { body, link: { seq, mac } };
  }
}
