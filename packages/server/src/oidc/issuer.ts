import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { isMemoryError, MemoryError } from "@casemem/core";
import { createRemoteJWKSet, customFetch, errors, type JWTVerifyGetKey } from "jose";
import { z } from "zod";

/** Anyone can name a signing key that is not known, so the issuer is asked no more often than this. */
const PAUSE_MS = 1000;
/** How long a signing key is trusted after the issuer last listed it. */
const TRUSTED_MS = 600_000;

const discovery = z.object({ issuer: z.string(), jwks_uri: z.string() });

/** Whoever can change what comes from the issuer can sign in as anyone. */
export function isSecure(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, hostname: host } = new URL(address);
  const isLoopback =
    host === "localhost" || host === "[::1]" || (isIP(host) === 4 && host.startsWith("127."));
  return protocol === "https:" || (protocol === "http:" && isLoopback);
}

const unusable = (problem: string): MemoryError =>
  new MemoryError("UNAVAILABLE", `The token could not be checked, since the OIDC issuer ${problem}.`);

/** By OpenID's discovery, or else by that of RFC 8414. */
async function findKeySet(issuer: string, request: RequestInit): Promise<string> {
  const { origin, pathname } = new URL(issuer);
  const path = pathname.replace(/\/$/, "");
  for (const address of [
    `${origin}${path}/.well-known/openid-configuration`,
    `${origin}/.well-known/oauth-authorization-server${path}`,
  ]) {
    const response = await fetch(address, request);
    const { data } = discovery.safeParse(await response.json().catch(() => undefined));
    if (response.status >= 500) throw unusable(`answered ${response.status}`);
    if (!data) continue;
    if (data.issuer !== issuer)
      throw unusable(`calls itself ${JSON.stringify(data.issuer)}. Give the server exactly that address`);
    if (!isSecure(data.jwks_uri)) throw unusable("does not serve its keys over https");
    return data.jwks_uri;
  }
  throw unusable("has no discovery document at its address");
}

/** The issuer's signing keys. They are fetched when first needed, and again for a token whose key is not among them. */
export function signingKeysOf(issuer: string): JWTVerifyGetKey {
  let askedAt = -Infinity;
  const keys = createRemoteJWKSet(new URL(issuer), {
    cacheMaxAge: TRUSTED_MS,
    // During jose's own pause, a good token under a new key would be refused. Here it waits.
    cooldownDuration: 0,
    async [customFetch](_issuer: string, request: RequestInit) {
      await sleep(Math.max(0, askedAt + PAUSE_MS - performance.now()));
      askedAt = performance.now();
      return fetch(await findKeySet(issuer, request), request);
    },
  });
  return (header, token) =>
    keys(header, token).catch((error) => {
      const isOfToken =
        error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys;
      if (isOfToken || isMemoryError(error)) throw error;
      throw unusable(
        `did not give its keys (${error.cause?.code ?? error.code ?? error.name}). Try again later`,
      );
    });
}
