import { runAs } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { onTestFinished } from "vitest";
import { buildServer } from "../src/app.js";
import { ANY_USE, createKey } from "../src/keys/key.js";

export const SECRET = "a secret that is only for tests";
export const ALL_BUT_ADMIN = ANY_USE.filter((permission) => permission !== "admin");
export const asAdmin = (work) => runAs({ tenantId: "test", crossTenantAdmin: true }, work);

export const memory = (text, more = {}) => ({
  tenantId: "acme",
  entityId: "ada",
  domain: "chat",
  text,
  ...more,
});

/** Resolves to `{ id, key }`. */
export const keyFor = (grant = {}, options = {}) =>
  createKey({ tenantId: "acme", can: ALL_BUT_ADMIN, ...grant }, { secret: SECRET, ...options });

/** A server that is called with no socket, on a store of its own unless one is given. */
export async function served({ store: given, ...options } = {}) {
  const store = given ?? inMemoryStore();
  onTestFinished(() => store.close());
  const logs = [];
  const server = buildServer(store, { secret: SECRET, onRequest: (log) => logs.push(log), ...options });

  /** `body` is sent as JSON unless it is a string or a stream. */
  function request(path, { key, method = "POST", body, headers } = {}) {
    const isRaw = typeof body === "string" || body instanceof ReadableStream;
    return server.fetch(
      new Request(`http://localhost${path}`, {
        method,
        headers: {
          "content-type": "application/json",
          ...(key && { authorization: `Bearer ${key}` }),
          ...headers,
        },
        body: isRaw ? body : JSON.stringify(body),
        duplex: "half",
      }),
    );
  }

  /** Calls of the native API under a new key. Each resolves to the reply's JSON with its `status`. */
  async function client(grant?) {
    const { key } = await keyFor(grant);
    return async (method, body = {}) => {
      const response = await request(`/casemem/v1/${method}`, { key, body });
      return { status: response.status, ...(await response.json()) };
    };
  }

  const seed = (...inputs) => asAdmin(() => store.storeAll(inputs));
  const everything = () =>
    asAdmin(async () => {
      const tenants = (await store.listTenants()).sort();
      const scans = tenants.map((tenantId) => store.scan({ tenantId, includeExpired: true, limit: 1000 }));
      return (await Promise.all(scans)).flatMap(({ memories }) => memories);
    });
  const texts = async () => (await everything()).map(({ text }) => text);
  return { store, server, logs, request, client, seed, everything, texts };
}
