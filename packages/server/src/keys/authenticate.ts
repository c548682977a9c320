import type { CaseMemoryStore } from "@casemem/core";
import { LRUCache } from "lru-cache";
import { HttpError } from "../http/failure.js";
import { type Key, readKey, signingKey } from "./key.js";
import { checkReachesRevocations, isRevoked, RECHECK_MS } from "./revocation.js";

const REASONS = {
  missing: "No key was sent. Send one as Authorization: Bearer KEY; `casemem keys create` makes one.",
  invalid: "The key is not valid here. It may be cut short, or made with another secret.",
  expired: "The key has expired. Use a new one.",
  revoked: "The key has been revoked. Use a new one.",
};

function refused(reason: keyof typeof REASONS): HttpError {
  return new HttpError(401, "PERMISSION_DENIED", REASONS[reason], { "WWW-Authenticate": "Bearer" });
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
    if (typeof key === "string") throw refused(key);
    if (await isRevoked(store, key.id)) throw refused("revoked");
    return admit(key);
  }

  return async (header) => {
    const token = tokenIn(header);
    if (!token) throw refused("missing");
    let checked = recent.get(token);
    if (checked === undefined) {
      checked = check(token);
      recent.set(token, checked);
      checked.catch(() => recent.delete(token));
    }
    const admitted = await checked;
    if (admitted.key.expiresAt.getTime() <= Date.now()) throw refused("expired");
    return admitted;
  };
}
