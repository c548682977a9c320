import type { Context } from "hono";
import { MissingPermission } from "../access/rights.js";
import type { Protocol, Route } from "../http/route.js";
import type { Permission } from "../keys/key.js";
import { KeyRefusal, NoKey } from "../keys/key-refusal.js";
import { type OidcOptions, scopeOf, TOKEN_PERMISSIONS } from "./tokens.js";

// What tells an OAuth client where to sign in, and which scopes to ask for: RFC 9728 and RFC 6750, as MCP uses them.

const METADATA_PATH = "/.well-known/oauth-protected-resource";

/** The server's public address. An audience that is no such address leaves only the request to go by. */
function resourceOf(c: Context, audience: string): string {
  if (/^https?:\/\//.test(audience) && URL.canParse(audience)) return audience;
  const url = new URL("/mcp", c.req.url);
  if (c.req.header("x-forwarded-proto") === "https") url.protocol = "https:";
  return url.href;
}

const scopesOf = (permissions: readonly Permission[]): string[] =>
  TOKEN_PERMISSIONS.filter((permission) => permissions.includes(permission)).map(scopeOf);

export function resourceMetadata({ issuer, audience }: OidcOptions): Protocol {
  const handle = (c: Context): Response =>
    c.json({
      resource: resourceOf(c, audience),
      resource_name: "casemem",
      authorization_servers: [issuer],
      // A client with nothing else to go by asks for all of these, so the scope that erases a person is left out.
      scopes_supported: scopesOf(["read", "write", "forget"]),
      bearer_methods_supported: ["header"],
    });
  return { routes: [{ method: "GET", path: `${METADATA_PATH}/*`, needs: "nothing", handle }] };
}

/** The `WWW-Authenticate` header for a refusal that signing in could mend. */
export function challengeTo(
  error: unknown,
  c: Context,
  { needs }: Route,
  { audience }: OidcOptions,
): Record<string, string> | undefined {
  function challenge(permissions: readonly Permission[], code?: string): Record<string, string> {
    const { origin, pathname } = new URL(resourceOf(c, audience));
    const fields = {
      error: code,
      scope: scopesOf(permissions).join(" "),
      resource_metadata: origin + METADATA_PATH + pathname.replace(/^\/$/, ""),
    };
    const given = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}="${value}"` : []));
    return { "WWW-Authenticate": `Bearer ${given.join(", ")}` };
  }
  if (error instanceof KeyRefusal && needs !== "nothing")
    return challenge(needs, error instanceof NoKey ? undefined : "invalid_token");
  // With the scopes that the token has, so that the next one does not lose them.
  if (MissingPermission.is(error) && error.key.issuer !== undefined && scopesOf(error.wanted).length > 0)
    return challenge([...error.key.can, ...error.wanted], "insufficient_scope");
  return undefined;
}
