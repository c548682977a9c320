import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { exportJWK, generateKeyPair } from "jose";
import Provider from "oidc-provider";
import { onTestFinished, vi } from "vitest";

export const REDIRECT = "http://127.0.0.1/callback";
const SCOPES = ["read", "write", "forget", "erase", "hold", "admin", "metrics"].map(
  (name) => `casemem:${name}`,
);
const LIFETIMES = ["AccessToken", "ClientCredentials", "Grant", "IdToken", "Interaction", "Session"];

export async function signingKey(kid) {
  const { privateKey } = await generateKeyPair("ES256", { extractable: true });
  return { ...(await exportJWK(privateKey)), kid, alg: "ES256" };
}

/** A real OpenID provider on loopback. It grants any scope for any resource, and puts everyone in the tenant acme. */
export async function startIssuer() {
  // It warns of its in-memory defaults.
  vi.spyOn(console, "warn").mockImplementation(() => {});
  let handle: RequestListener;
  const state = { keys: [await signingKey("first")], isDown: false, keyFetches: 0 };
  const server = createServer((request, response) => {
    if (state.isDown) return request.socket.destroy();
    if (request.url === "/jwks") state.keyFetches++;
    handle(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;

  /** Restarts it with these keys. It signs with the first. */
  function useKeys(keys) {
    state.keys = keys;
    handle = new Provider(url, {
      jwks: { keys },
      cookies: { keys: ["only for tests"] },
      scopes: ["openid", ...SCOPES],
      clientDefaults: { id_token_signed_response_alg: "ES256" },
      clients: ["ada", "bob"].map((client_id) => ({
        client_id,
        client_secret: "only for tests",
        grant_types: ["client_credentials"],
        response_types: [],
      })),
      ttl: Object.fromEntries(LIFETIMES.map((name) => [name, 3600])),
      findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
      extraTokenClaims: () => ({ org: "acme" }),
      features: {
        clientCredentials: { enabled: true },
        registration: { enabled: true },
        resourceIndicators: {
          enabled: true,
          getResourceServerInfo: (_context, audience) => ({
            audience,
            scope: SCOPES.join(" "),
            accessTokenFormat: "jwt",
            jwt: { sign: { alg: "ES256" } },
          }),
        },
      },
    }).callback();
  }
  useKeys(state.keys);

  /** An access token whose `sub` is `who`. */
  async function token(resource, scope = "casemem:read casemem:write", who = "ada") {
    const response = await fetch(`${url}/token`, {
      method: "POST",
      headers: { authorization: `Basic ${btoa(`${who}:only for tests`)}` },
      body: new URLSearchParams({ grant_type: "client_credentials", resource, scope }),
    });
    return (await response.json()).access_token;
  }
  return { url, state, useKeys, token };
}

/** Does what a person does in a browser: signs in and consents. Resolves to the authorization code. */
export async function signIn(start, login) {
  const cookies = new Map();
  let [url, body] = [new URL(start), undefined];
  while (!url.href.startsWith(REDIRECT)) {
    const headers = { cookie: [...cookies.values()].join("; ") };
    const response = await fetch(url, { method: body ? "POST" : "GET", body, headers, redirect: "manual" });
    for (const cookie of response.headers.getSetCookie())
      cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    const page = await response.text();
    if (response.status >= 400) throw new Error(page);
    const prompt = /name="prompt" value="(\w+)"/.exec(page)?.[1];
    body = prompt && new URLSearchParams({ prompt, login, password: "any" });
    url = new URL(response.headers.get("location") ?? url, url);
  }
  if (!url.searchParams.has("code")) throw new Error(url.search);
  return url.searchParams.get("code");
}
