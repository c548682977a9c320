import { setTimeout as sleep } from "node:timers/promises";
import { decodeJwt, SignJWT, UnsecuredJWT } from "jose";
import { expect, test } from "vitest";
import { PERMISSIONS } from "../src/keys/key.js";
import { revokeKey } from "../src/keys/revocation.js";
import { keyFor, SECRET, served } from "./support.js";

const keyedRoutes = (server) => server.routes.filter(({ needs }) => needs !== "nothing");
const nameOf = ({ method, path }) => `${method} ${path}`;

function statusOf(request, { method, path }, options) {
  const body = method === "GET" ? undefined : {};
  return request(path.replace(/:\w+(\{.*?\})?|\*/g, "x"), { method, body, ...options }).then(
    ({ status }) => status,
  );
}

test("only these routes are open", async () => {
  const { server } = await served();
  expect(server.routes.filter(({ needs }) => needs === "nothing").map(nameOf)).toEqual([
    "GET /",
    "GET /healthz",
    "GET /readyz",
    "GET /casemem/v1/openapi.json",
  ]);
});

test("every other route refuses each kind of bad key", async () => {
  const { server, store, request } = await served();
  const grant = { can: PERMISSIONS };
  const [good, expired, revoked] = await Promise.all([
    keyFor(grant),
    keyFor(grant, { expiresInMs: 1 }),
    keyFor(grant),
  ]);
  const claims = decodeJwt(good.key);
  const signed = (payload, alg = "HS256") =>
    new SignJWT(payload).setProtectedHeader({ alg }).sign(Buffer.from(SECRET));
  const [header, , signature] = (await keyFor({ can: ["read"] })).key.split(".");
  const bad = {
    none: undefined,
    expired: expired.key,
    revoked: revoked.key,
    "another secret": (await keyFor(grant, { secret: "another secret, long enough" })).key,
    "another algorithm": await signed(claims, "HS512"),
    "no algorithm": new UnsecuredJWT(claims).encode(),
    "changed claims": [header, good.key.split(".")[1], signature].join("."),
    "no expiry": await signed({ ...claims, exp: undefined }),
    "another audience": await signed({ ...claims, aud: "billing" }),
    "not a token": "hello",
  };
  await Promise.all([revokeKey(store, revoked.id), sleep(1100)]);

  const routes = keyedRoutes(server);
  expect(routes.length).toBeGreaterThan(25);
  for (const route of routes) {
    for (const [kind, key] of Object.entries(bad))
      expect(await statusOf(request, route, { key }), `${nameOf(route)}: ${kind}`).toBe(401);
    expect(await statusOf(request, route, { key: await signed(claims) }), nameOf(route)).not.toBe(401);
  }
});

test("every other route refuses a key that has every permission but those it needs", async () => {
  const { server, request } = await served();
  for (const route of keyedRoutes(server)) {
    const can = PERMISSIONS.filter((permission) => !route.needs.includes(permission));
    expect(await statusOf(request, route, await keyFor({ can })), nameOf(route)).toBe(403);
  }
  const forMetrics = keyedRoutes(server).filter(({ needs }) => needs.includes("metrics"));
  expect(forMetrics.map(nameOf)).toEqual(["GET /metrics"]);
});

test.each([
  (key) => ({ authorization: `Bearer ${key}` }),
  (key) => ({ authorization: `token ${key}` }),
  (key) => ({ "x-api-key": key, authorization: "Basic b2YgYTpwcm94eQ==" }),
])("a key comes in any of three headers: %#", async (headersOf) => {
  const { request } = await served();
  const { key } = await keyFor({ name: "helpdesk" });
  const response = await request("/casemem/v1/principal", { headers: headersOf(key) });
  expect(await response.json()).toEqual({ result: { tenantId: "acme", actorId: "helpdesk" } });
});

test("a key in use stops working on every replica when it is revoked, or expires", async () => {
  const first = await served();
  const second = await served({ store: first.store });
  const [revoked, brief, other] = await Promise.all([keyFor(), keyFor({}, { expiresInMs: 1000 }), keyFor()]);
  const statuses = ({ key }) =>
    Promise.all(
      [first, second].map(async ({ request }) => (await request("/casemem/v1/principal", { key })).status),
    );
  expect([await statuses(revoked), await statuses(brief)].flat()).toEqual([200, 200, 200, 200]);
  await revokeKey(first.store, revoked.id);
  expect(await statuses(revoked)).toEqual([401, 401]);
  await sleep(Math.max(0, brief.expiresAt - Date.now() - 300));
  await statuses(brief);
  await sleep(Math.max(0, brief.expiresAt - Date.now() + 5));
  expect([await statuses(brief), await statuses(other)].flat()).toEqual([401, 401, 200, 200]);
});

test.each([
  [{ entityId: undefined }, /entityId/],
  [{ domains: [] }, /domains/],
  [{ can: ["root"] }, /can/],
  [{ can: ["admin"], entityId: "ada" }, /admin spans tenants/],
  [{ tenantId: "casemem-server" }, /kept for the server/],
  [{ domain: "chat" }, /"domain"/],
])("a key is not made of %j", async (grant, message) => {
  await expect(keyFor(grant)).rejects.toMatchObject({
    code: "INVALID_INPUT",
    message: expect.stringMatching(message),
  });
});
