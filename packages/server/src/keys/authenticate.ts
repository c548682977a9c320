import { isRevoked, RECHECK_MS } from "@casemem/admin/internal";
import type { CaseMemoryStore } from "@casemem/core";
import { LRUCache } from "lru-cache";
import { HttpError } from "../http/failure.js";
import { type Key, readKey, signingKey } from "./key.js";
import { checkReachesRevocations } from "./revocation.js";

const REASONS = {
  missing: "No key was sent. Send one as Authorization: Bearer KEY; `casemem keys create` makes one.",
  invalid: "The key is not valid here. It may be cut short, or made with another secret.",
  expired: "The key has expired. Use a new one.",
  revoked: "The key has been revoked. Use a new one.",
};

export class KeyRefusal extends HttpError {
  /** For the log, since some clients take a refusal for an empty result. Only of a key with a good signature. */
  readonly keyId?: string;

  constructor(reason: keyof typeof REASONS, key?: Key) {
    super(401, "PERMISSION_DENIED", REASONS[reason], { "WWW-Authenticate": "Bearer" });
    this.keyId = key?.id;
  }
}

function checkExpiry(key: Key): void {
  if (key.expiresAt.getTime() <= Date.now()) throw new KeyRefusal("expired", key);
}

type HeaderReader = (name: string) => string | undefined;

function tokenIn(header: HeaderReader): string | undefined {
  return /^(?:Bearer|Token) +(\S+)$/i.exec(header("authorization") ?? "")?.[1] ?? header("x-api-key");
}

/** Gives a function that finds a request's key, and resolves to what `admit` made of it. */
export function authenticator<T extends { key: Key }>(
  store: CaseMemoryStore,
  secret: string,
  admit: (key: Key) => T,
): (header: HeaderReader) => Promise<T> {
  const signing = signingKey(secret);
  checkReachesRevocations(store);
  // Timed from before the store is asked, so that no answer is trusted for longer than `revokeKey` waits.
  const recent = new LRUCache<string, Promise<T>>({ max: 10_000, ttl: RECHECK_MS, ttlResolution: 0 });

  async function check(token: string): Promise<T> {
    const key = await readKey(token, signing);
    if (!key) throw new KeyRefusal("invalid");
    checkExpiry(key);
    if (await isRevoked(store, { ...key, isAdmin: key.can.includes("admin") }))
      throw new KeyRefusal("revoked", key);
    return admit(key);
  }

  return async (header) => {
    const token = tokenIn(header);
    if (!token) throw new KeyRefusal("missing");
    let checked = recent.get(token);
    if (checked === undefined) {
      checked = check(token);
      recent.set(token, checked);
      checked.catch(() => recent.delete(token));
    }
    const admitted = await checked;
    checkExpiry(admitted.key);
    return admitted;
  };
}
