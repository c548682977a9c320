import { inMemoryStore } from "@casemem/memory-inmem";
import { closeTenant, memoryServer, reopenTenant, revokeKey, revokeKeys } from "@casemem/server";
import { listen } from "@casemem/server/internal";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { decodeJwt, importJWK, SignJWT, UnsecuredJWT } from "jose";
import { expect, onTestFinished, test, vi } from "vitest";
import { REDIRECT, signIn, signingKey, startIssuer } from "./issuer.js";
import { keyFor, memory, SECRET, served } from "./support.js";

const AUDIENCE = "https://memory.example/mcp";
const METADATA = 'resource_metadata="https://memory.example/.well-known/oauth-protected-resource/mcp"';

async function behindIssuer(settings = { tenantClaim: "org" }, options = {}) {
  const issuer = await startIssuer();
  const server = await served({ oidc: { issuer: issuer.url, audience: AUDIENCE, ...settings }, ...options });
  async function call(key, method = "describe", body = {}) {
    const response = await server.request(`/casemem/v1/${method}`, { key, body });
    const challenge = response.headers.get("www-authenticate");
    return { status: response.status, challenge, ...(await response.json()) };
  }
  const token = (...more) => issuer.token(AUDIENCE, ...more);
  /** One of the issuer's tokens, with these claims changed. */
  async function changed(claims, key = issuer.state.keys[0]) {
    return new SignJWT({ ...decodeJwt(await token()), ...claims })
      .setProtectedHeader({ alg: "ES256", kid: key.kid })
      .sign(await importJWK(key));
  }
  return { ...server, issuer, call, token, changed, statusOf: async (key) => (await call(await key)).status };
}

test("the MCP SDK's client finds the issuer, signs a person in, and keeps their memories", async () => {
  const issuer = await startIssuer();
  const { url, close } = await listen({ fetch: (request) => server.fetch(request) }, "127.0.0.1", 0);
  onTestFinished(() => close(0));
  const oidc = { issuer: issuer.url, audience: `${url}/mcp`, tenantClaim: "org" };
  const { server, everything } = await served({ oidc });

  const kept = {};
  const authProvider = {
    redirectUrl: REDIRECT,
    clientMetadata: { redirect_uris: [REDIRECT], token_endpoint_auth_method: "none" },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => Object.assign(kept, { client }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => Object.assign(kept, { tokens }),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => Object.assign(kept, { verifier }),
    redirectToAuthorization: async (page) => Object.assign(kept, { code: await signIn(page, "ada") }),
  };
  const transport = () => new StreamableHTTPClientTransport(new URL("/mcp", url), { authProvider });
  const client = new Client({ name: "test", version: "1" });
  const first = transport();
  await expect(client.connect(first)).rejects.toBeInstanceOf(UnauthorizedError);
  await first.finishAuth(kept.code);
  await client.connect(transport());
  onTestFinished(() => client.close());

  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["remember", "recall", "forget"]);
  await client.callTool({ name: "remember", arguments: { text: "Keeps bees" } });
  expect(JSON.stringify(await client.callTool({ name: "recall", arguments: { query: "bees" } }))).toContain(
    "Keeps bees",
  );
  expect(await everything()).toMatchObject([{ tenantId: "acme", entityId: "ada", domain: "chat" }]);
});

test("a token is a key for one entity, with what its scopes name and never more than a person may have", async () => {
  const { call, token, changed } = await behindIssuer();
  const greedy = await token("casemem:read casemem:erase casemem:hold casemem:admin casemem:metrics");
  expect((await call(greedy)).result.key).toMatchObject({
    tenantId: "acme",
    entityId: "ada",
    can: ["read", "erase"],
  });
  const listed = await changed({ scope: undefined, scp: ["casemem:write", "read"] });
  expect((await call(listed)).result.key.can).toEqual(["write"]);
  for (const beyond of [{ entityId: "bob" }, { tenantId: "globex" }])
    expect(await call(await token(), "store", memory("Hello", beyond))).toMatchObject({
      status: 403,
      challenge: null,
    });
});

test("the tenant and the entity come from the claims that the server names", async () => {
  const plain = await behindIssuer({});
  expect((await plain.call(await plain.token())).result.key.tenantId).toBe(plain.issuer.url);
  const { call, changed, statusOf } = await behindIssuer({ tenantId: "oak", entityClaim: "email" });
  const email = "ada@oak.example";
  expect((await call(await changed({ email, email_verified: true }))).result.key).toMatchObject({
    tenantId: "oak",
    entityId: email,
  });
  for (const claims of [{ email_verified: true }, { email, email_verified: false }, { email }])
    expect(await statusOf(changed(claims))).toBe(401);
});

test("an opaque token is told that the server needs a JWT", async () => {
  const { call } = await behindIssuer();
  expect(await call("2YotnFZFEjr1zCsicMWpAA")).toMatchObject({
    status: 401,
    message: expect.stringContaining("JWT"),
  });
});

test("a refusal says where to sign in, and for which scopes", async () => {
  const { call, token, request, issuer } = await behindIssuer();
  expect((await call(undefined, "recall")).challenge).toBe(`Bearer scope="casemem:read", ${METADATA}`);
  for (const path of ["", "/mcp"])
    expect(
      await (await request(`/.well-known/oauth-protected-resource${path}`, { method: "GET" })).json(),
    ).toMatchObject({
      resource: AUDIENCE,
      authorization_servers: [issuer.url],
    });
  const key = await token("casemem:read");
  const challenge = `Bearer error="insufficient_scope", scope="casemem:read casemem:write", ${METADATA}`;
  expect(await call(key, "save")).toMatchObject({ status: 403, challenge });
  const body = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "remember", arguments: {} } };
  const response = await request("/mcp", { key, body });
  expect([response.status, response.headers.get("www-authenticate")]).toEqual([403, challenge]);
});

test("a token that is not this issuer's, for this server, is refused", async () => {
  const { call, token, changed, issuer, statusOf } = await behindIssuer();
  const claims = decodeJwt(await token());
  const { d: _private, ...publicKey } = issuer.state.keys[0];
  const bad = {
    "another audience": await issuer.token("https://billing.example/"),
    "an ID token": await changed({ aud: "ada", scope: undefined }),
    "another issuer": await (await startIssuer()).token(AUDIENCE),
    "another issuer's name": await changed({ iss: "https://other.example" }),
    "no algorithm": new UnsecuredJWT(claims).encode(),
    "the public key as a secret": await new SignJWT(claims)
      .setProtectedHeader({ alg: "HS256", kid: "first" })
      .sign(Buffer.from(JSON.stringify(publicKey))),
    expired: await changed({ exp: claims.iat - 1 }),
    "no expiry": await changed({ exp: undefined }),
    "no subject": await changed({ sub: undefined }),
    "a thread as its subject": await changed({ sub: "thread:t1" }),
    "an agent as its subject": await changed({ sub: "agent:bot" }),
    "no tenant": await changed({ org: undefined }),
    "several tenants": await changed({ org: ["acme", "globex"] }),
    "the server's tenant": await changed({ org: "casemem-server" }),
    opaque: "hello",
  };
  for (const [kind, key] of Object.entries(bad))
    expect(await call(key), kind).toMatchObject({
      status: 401,
      challenge: expect.stringContaining('"invalid_token"'),
    });
  expect(await statusOf(changed({}))).toBe(200);
});

test("a new signing key works at once, and unknown ones do not flood the issuer", async () => {
  const { token, changed, issuer, statusOf } = await behindIssuer();
  const [before, retired] = [await token(), await token()];
  expect(await statusOf(before)).toBe(200);
  issuer.useKeys([await signingKey("second")]);
  expect(await statusOf(token())).toBe(200);
  const unknown = await Promise.all([..."abcd"].map(async (kid) => changed({}, await signingKey(kid))));
  expect(await Promise.all([retired, ...unknown].map(statusOf))).toEqual(Array(5).fill(401));
  expect(issuer.state.keyFetches).toBe(3);
});

test("while the issuer is down, keys work, and tokens do for as long as its keys are known", async () => {
  const { call, token, issuer, statusOf } = await behindIssuer();
  const tokens = [await token(), await token(), await token()];
  issuer.state.isDown = true;
  const down = { status: 503, challenge: null, message: expect.stringContaining("OIDC issuer") };
  expect(await call(tokens[0])).toMatchObject(down);
  expect(await statusOf((await keyFor()).key)).toBe(200);
  issuer.state.isDown = false;
  expect(await statusOf(tokens[0])).toBe(200);
  issuer.state.isDown = true;
  expect(await statusOf(tokens[1])).toBe(200);
  vi.setSystemTime(Date.now() + 601_000);
  onTestFinished(() => void vi.useRealTimers());
  expect(await call(tokens[2])).toMatchObject(down);
});

test("revoking ends the tokens issued so far", async () => {
  const { call, token, store, statusOf } = await behindIssuer();
  const tokens = [await token(), await token("casemem:read", "bob"), await token("casemem:read", "bob")];
  const { id } = (await call(tokens[1])).result.key;
  await Promise.all([revokeKeys(store, { tenantId: "acme", entityId: "ada" }), revokeKey(store, id)]);
  expect(await Promise.all([...tokens, token()].map(statusOf))).toEqual([401, 401, 200, 200]);
});

test("an erased tenant takes no token, however new, until it is reopened", async () => {
  const { client, token, changed, store, statusOf } = await behindIssuer();
  const old = await token();
  await (await client({ can: ["admin", "erase"] }))("eraseTenant", { tenantId: "acme" });
  expect(await Promise.all([token(), changed({ org: "globex" })].map(statusOf))).toEqual([403, 200]);
  expect([await reopenTenant(store, "acme"), await reopenTenant(store, "acme")]).toEqual([true, false]);
  expect(await Promise.all([token(), old].map(statusOf))).toEqual([200, 401]);
  await closeTenant(store, "acme");
  expect(await statusOf(token())).toBe(403);
});

test("a person's tokens share one rate", async () => {
  const { token, statusOf } = await behindIssuer(undefined, { requestsPerMinute: 1 });
  expect([
    await statusOf(token()),
    await statusOf(token()),
    await statusOf(token("casemem:read", "bob")),
  ]).toEqual([200, 429, 200]);
});

test.each([
  [{ issuer: "http://login.example" }, /https/],
  [{ audience: "" }, /audience/],
  [{ tenantClaim: "org", tenantId: "acme" }, /not both/],
])("the settings %j are refused", (settings, message) => {
  const oidc = { issuer: "https://login.example", audience: AUDIENCE, ...settings };
  expect(() => memoryServer(inMemoryStore(), { secret: SECRET, oidc })).toThrow(message);
});
