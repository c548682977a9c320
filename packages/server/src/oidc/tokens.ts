import { hash } from "node:crypto";
import { isMemoryError, MemoryError } from "@casemem/core";
import { errors, type JWTPayload, jwtVerify } from "jose";
import { z } from "zod";
import { id, type Key, type Permission, tenant } from "../keys/key.js";
import { KeyRefusal } from "../keys/key-refusal.js";
import { ownerOf } from "../mem0/ids.js";
import { refusal } from "../refusal.js";
import { isSecure, signingKeysOf } from "./issuer.js";

export interface OidcOptions {
  /** Exactly as its tokens have it in `iss`. */
  issuer: string;
  /** What a token for this server has in `aud`. For MCP clients, it is the server's public address. */
  audience: string;
  /** The claim that names a token's tenant. */
  tenantClaim?: string;
  /** Without `tenantClaim`, the tenant of every token. Defaults to `issuer`. */
  tenantId?: string;
  /** The claim that names a token's entity. Defaults to `"sub"`. */
  entityClaim?: string;
}

/** Resolves to nothing for what is no token of any issuer. */
export type TokenReader = (token: string) => Promise<Key | undefined>;

/**
 * All that a token can be given. Many issuers grant any scope that a client asks for, and a person must not release
 * the legal hold on their own memories, or learn of it.
 */
export const TOKEN_PERMISSIONS: readonly Permission[] = ["read", "write", "forget", "erase"];
export const scopeOf = (permission: Permission): string => `casemem:${permission}`;

const ALGORITHMS = [
  ...["RS", "PS", "ES"].flatMap((family) => [256, 384, 512].map((bits) => family + bits)),
  ...["EdDSA", "Ed25519"],
];
/** An issuer whose clock is a little fast signs tokens that are not valid yet. */
const CLOCK_TOLERANCE_S = 30;

const optionsSchema = z
  .strictObject({
    issuer: id.refine(isSecure, "must be an https URL, or an http one on loopback"),
    audience: id,
    tenantClaim: id.optional(),
    tenantId: tenant.optional(),
    entityClaim: id.optional(),
  })
  .refine(({ tenantClaim, tenantId }) => !(tenantClaim && tenantId), "Give a tenant or its claim, not both");

/** An id such as "thread:t1" or "agent:bot" names memories that are no person's. */
const person = id.refine((entityId) => ownerOf(entityId).field === "user_id");

function idIn(claims: JWTPayload, name: string, schema: z.ZodType<string>): string {
  const value = claims[name];
  const { data } = schema.safeParse(Number.isSafeInteger(value) ? String(value) : value);
  if (data === undefined) throw new KeyRefusal(`The token has no usable id in its claim "${name}".`);
  // Anyone can give another person's address as their own.
  if (name === "email" && String(claims.email_verified) !== "true")
    throw new KeyRefusal('The token does not vouch for its email address in the claim "email_verified".');
  return data;
}

/** A UUID, as `revokeKey` takes. The signature is left out, since one token can have several that are valid. */
function idOf(token: string): string {
  const digest = hash("sha256", token.slice(0, token.lastIndexOf(".")));
  return digest.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
}

function refuse(error: unknown): undefined {
  if (isMemoryError(error)) throw error;
  if (error instanceof errors.JWSInvalid || error instanceof errors.JOSEAlgNotAllowed) return undefined;
  if (error instanceof errors.JWTExpired) throw new KeyRefusal("The token has expired. Get a new one.");
  throw new KeyRefusal(
    error instanceof errors.JWTClaimValidationFailed
      ? `The token's claim "${error.claim}" is not what this server needs.`
      : "The token was not signed by this server's OIDC issuer.",
  );
}

/** Reads an issuer's access token as a key for one entity. */
export function tokenReader(options: OidcOptions): TokenReader {
  const { error } = optionsSchema.safeParse(options);
  if (error) throw new MemoryError("BAD_CONFIG", refusal("The OIDC settings are not valid", error).message);
  const { issuer, audience, tenantClaim, tenantId = issuer, entityClaim = "sub" } = options;
  const keys = signingKeysOf(issuer);
  const rules = {
    issuer,
    audience,
    algorithms: ALGORITHMS,
    requiredClaims: ["exp"],
    clockTolerance: CLOCK_TOLERANCE_S,
  };
  return async (token) => {
    const claims = (await jwtVerify(token, keys, rules).catch(refuse))?.payload;
    if (!claims) return undefined;
    // Some issuers call it scp, and give a list.
    const scopes = [claims.scope ?? claims.scp].flat().flatMap((each) => String(each).split(" "));
    return {
      id: idOf(token),
      issuer,
      tenantId: tenantClaim === undefined ? tenantId : idIn(claims, tenantClaim, tenant),
      entityId: idIn(claims, entityClaim, person),
      can: TOKEN_PERMISSIONS.filter((permission) => scopes.includes(scopeOf(permission))),
      issuedAt: claims.iat === undefined ? undefined : new Date(claims.iat * 1000),
      expiresAt: new Date((claims.exp as number) * 1000),
    };
  };
}
