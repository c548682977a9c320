import { isClosed, isRevoked, RECHECK_MS } from "@casemem/admin/internal";
import type { CaseMemoryStore } from "@casemem/core";
import { LRUCache } from "lru-cache";
import { HttpError } from "../http/failure.js";
import type { TokenReader } from "../oidc/tokens.js";
import { type Key, readKey, signingKey } from "./key.js";
import { KeyRefusal, NoKey } from "./key-refusal.js";
import { checkReachesRevocations } from "./revocation.js";

const REASONS = {
  invalid: "The key is not valid here. It may be cut short, or made with another secret.",
  neither:
    "This is neither a key of this server nor a JWT that its OIDC issuer signed with a private key. An opaque access token cannot be checked.",
  expired: "The key has expired. Use a new one.",
  revoked: "The key has been revoked. Use a new one.",
  closed:
    "The token's tenant has been erased. To use the tenant again, its operator runs `casemem keys reopen`.",
};

function checkExpiry(key: Key): void {
  if (key.expiresAt.getTime() <= Date.now()) throw new KeyRefusal(REASONS.expired, key);
}

type HeaderReader = (name: string) => string | undefined;

function tokenIn(header: HeaderReader): string | undefined {
  return /^(?:Bearer|Token) +(\S+)$/i.exec(header("authorization") ?? "")?.[1] ?? header("x-api-key");
}

/** Gives a function that finds a request's key, and resolves to what `admit` made of it. */
export function authenticator<T extends { key: Key }>(
  store: CaseMemoryStore,
  { secret, readToken }: { secret: string; readToken?: TokenReader },
  admit: (key: Key) => T,
): (header: HeaderReader) => Promise<T> {
  const signing = signingKey(secret);
  checkReachesRevocations(store);
  // Timed from before the store is asked, so that no answer is trusted for longer than `revokeKey` waits.
  const recent = new LRUCache<string, Promise<T>>({ max: 10_000, ttl: RECHECK_MS, ttlResolution: 0 });

  async function check(token: string): Promise<T> {
    const key = (await readKey(token, signing)) ?? (await readToken?.(token));
    if (!key) throw new KeyRefusal(readToken ? REASONS.neither : REASONS.invalid);
    checkExpiry(key);
    // An issuer goes on signing tokens for an erased tenant, and each could write the tenant back.
    if (key.issuer !== undefined && (await isClosed(store, key.tenantId)))
      throw new HttpError(403, "PERMISSION_DENIED", REASONS.closed);
    if (await isRevoked(store, { ...key, isAdmin: key.can.includes("admin") }))
      throw new KeyRefusal(REASONS.revoked, key);
    return admit(key);
  }

  return async (header) => {
    const token = tokenIn(header);
    if (!token) throw new NoKey();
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
