import { createHmac, createSecretKey, type KeyObject, randomBytes } from "node:crypto";
import {
  type Erasure,
  type ErasureTarget,
  MemoryError,
  type MemoryErrorCode,
  type MemoryRef,
} from "@casemem/core";

const FORMAT = "casemem-ledger";
const VERSION = 1;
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

/** Written before the delete. */
export interface Intent {
  type: "intent";
  at: string;
  kind: Erasure["kind"] | "redact" | "rectify";
  backend: string;
  actor?: string;
  reference?: string;
  targets: HashedTarget[];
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
  /** What was removed that the intent does not cover, such as memories stored ahead of the job's clock. */
  also?: CoveredTarget[];
  /** Of a redaction: the places in its list of the memories that it was refused. */
  spared?: number[];
}

export type Entry = (Intent | Outcome) & { seq: number };

/** A place in the chain. The header is entry 0. */
export interface Link {
  seq: number;
  mac: string;
}

export function formatHead({ seq, mac }: Link): string {
  return `${seq}:${mac}`;
}

export function damagedLedger(path: string, problem: string): MemoryError {
  return new MemoryError(
    "INCOMPATIBLE_STORE",
    `The ledger ${path} ${problem}. Put back an intact copy; until then it cannot be trusted or added to.`,
  );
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
  readonly #fingerprint: string;
  #lastTenant: { id: string; hash: string } | undefined;

  constructor(path: string, secret: string) {
    const derive = (purpose: string) => createHmac("sha256", secret).update(`${FORMAT} ${purpose}`).digest();
    this.#path = path;
    this.#chainKey = createSecretKey(derive("chain"));
    this.#idKey = createSecretKey(derive("ids"));
    this.#fingerprint = derive("fingerprint").toString("hex", 0, 8);
  }

  /** The tenant is part of every hash, so one person cannot be followed from tenant to tenant. */
  hashId(
    field: "tenant" | "entity" | "domain" | "case" | "memory" | "fact" | "actor" | "words" | "text",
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

  entry(body: Intent | Outcome, previous: Link): { line: string; link: Link } {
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
