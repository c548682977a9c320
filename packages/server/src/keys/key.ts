import { randomUUID } from "node:crypto";
import { LIMITS, MemoryError } from "@casemem/core";
import { SERVER_TENANT } from "@casemem/core/internal";
import { errors, jwtVerify, SignJWT } from "jose";
import { z } from "zod";
import { refusal } from "../refusal.js";

/** None implies another. `admin` carries the others across tenants, and allows calls about the store itself. */
export type Permission = "read" | "write" | "forget" | "erase" | "list" | "hold" | "admin" | "metrics";

export const PERMISSIONS: readonly Permission[] = [
  "read",
  "write",
  "forget",
  "erase",
  "list",
  "hold",
  "admin",
  "metrics",
];

/** For a route that any user of the store may call. `metrics` opens `/metrics` and nothing else. */
export const ANY_USE: readonly Permission[] = PERMISSIONS.filter((permission) => permission !== "metrics");

/** What a key allows. */
export interface Grant {
  tenantId: string;
  /** Without it, every entity of the tenant. */
  entityId?: string;
  /** Without them, every domain. */
  domains?: readonly string[];
  can: readonly Permission[];
  /** The actor on receipts and in the ledger. Defaults to the key's id. */
  name?: string;
}

export interface Key extends Grant {
  id: string;
  /** Absent from a key that 0.2.0 made. */
  issuedAt?: Date;
  expiresAt: Date;
  /** Set if it is a token of an OIDC issuer. */
  issuer?: string;
}

/** Whom the limits on a key count against. A person gets a new token whenever they ask, so all of theirs count as one. */
export function holderOf({ id, issuer, tenantId, entityId }: Key): string {
  return issuer === undefined ? id : JSON.stringify([tenantId, entityId]);
}

export interface KeyOptions {
  /** The server's. */
  secret: string;
  /** Defaults to 90 days. */
  expiresInMs?: number;
}

/** That of a conversation, where neither the request nor the key names one. */
export const DEFAULT_DOMAIN = "chat";

const ALGORITHM = "HS256";
const AUDIENCE = "casemem";
const SHORTEST_SECRET = 16;
const DEFAULT_LIFE_MS = 90 * 86_400_000;
/** Half of what Node takes as a request's headers. */
const LONGEST_KEY = 8192;

export const id: z.ZodString = z.string().regex(/\S/, "must not be blank").max(LIMITS.idBytes);
export const tenant: z.ZodString = id.refine(
  (name) => name !== SERVER_TENANT,
  "is kept for the server itself",
);
const grantSchema = z
  .strictObject({
    tenantId: tenant,
    // An id that went missing must not widen the key.
    entityId: id.exactOptional(),
    domains: z.array(id).min(1).max(LIMITS.entityIds).exactOptional(),
    can: z.array(z.enum(PERMISSIONS)).min(1),
    name: id.optional(),
  })
  .refine(({ can, entityId, domains }) => !can.includes("admin") || (entityId ?? domains) === undefined, {
    message: "admin spans tenants, so it goes with no entity and no domain",
    path: ["can"],
  });
const claimsSchema = z.object({
  jti: z.string(),
  iat: z.number().optional(),
  exp: z.number(),
  grant: grantSchema,
});

export function signingKey(secret: string): Uint8Array {
  if (typeof secret === "string" && secret.trim().length >= SHORTEST_SECRET) return Buffer.from(secret);
  throw new MemoryError(
    "BAD_CONFIG",
    `The server's secret must have at least ${SHORTEST_SECRET} characters. Make one with \`openssl rand -base64 32\`.`,
  );
}

/** Signs a key. It reaches no store, so an application can make a short-lived one for each of its users. */
export async function createKey(
  grant: Grant,
  { secret, expiresInMs = DEFAULT_LIFE_MS }: KeyOptions,
): Promise<{ id: string; key: string; expiresAt: Date }> {
  const { data, error } = grantSchema.safeParse(grant);
  if (error) throw refusal("The key cannot be made", error);
  const expiry = Math.ceil((Date.now() + expiresInMs) / 1000);
  const expiresAt = new Date(expiry * 1000);
  if (!(expiresInMs > 0 && expiresAt.getUTCFullYear() <= 9999))
    throw new MemoryError("INVALID_INPUT", "expiresInMs must be positive, and end before the year 10000.");
  const id = randomUUID();
  const key = await new SignJWT({ grant: data })
    .setProtectedHeader({ alg: ALGORITHM })
    .setAudience(AUDIENCE)
    .setJti(id)
    // With its fraction, since a revocation of a group of keys goes by the millisecond.
    .setIssuedAt(Date.now() / 1000)
    .setExpirationTime(expiry)
    .sign(signingKey(secret));
  if (key.length > LONGEST_KEY)
    throw new MemoryError("INVALID_INPUT", "The key would not fit in a header. Give it fewer domains.");
  return { id, key, expiresAt };
}

/** The key that the token stands for, if the secret signed it. It may have expired. */
export async function readKey(token: string, secret: Uint8Array): Promise<Key | undefined> {
  const payload = await jwtVerify(token, secret, { algorithms: [ALGORITHM], audience: AUDIENCE }).then(
    (verified) => verified.payload,
    (error) => (error instanceof errors.JWTExpired ? error.payload : undefined),
  );
  const { data } = claimsSchema.safeParse(payload);
  if (!data) return undefined;
  const issuedAt = data.iat === undefined ? undefined : new Date(Math.round(data.iat * 1000));
  return { ...data.grant, id: data.jti, issuedAt, expiresAt: new Date(data.exp * 1000) };
}
