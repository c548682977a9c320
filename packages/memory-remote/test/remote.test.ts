import { once } from "node:events";
import { createServer } from "node:http";
import { inMemoryStore } from "@casemem/memory-inmem";
import { remoteStore } from "@casemem/memory-remote";
import { startProxy } from "@casemem/test-support/proxy";
import { expect, onTestFinished, test, vi } from "vitest";
import { keyFor, serve } from "./support.js";

const principal = { tenantId: "acme", crossTenantAdmin: true };
const ada = { tenantId: "acme", entityId: "ada", domain: "chat" };
const all = { tenantId: "acme", entityIds: ["ada"], domain: "chat" };

async function opened({ behind = {}, grant = {}, ...options } = {}) {
  const store = inMemoryStore({ principal, ...behind });
  const requests = [];
  const server = await serve(store, { onRequest: ({ route }) => requests.push(route.split("/").at(-1)) });
  const proxy = await startProxy(server.url);
  onTestFinished(() => proxy.stop().then(server.close));
  const remote = await remoteStore({ url: proxy.url, apiKey: await keyFor(grant), principal, ...options });
  return { store, remote, proxy, requests };
}

test.each([
  ["storeAll", (remote) => remote.store({ ...ada, text: "once" })],
  ["eraseEntity", (remote) => remote.eraseEntity("ada", "acme")],
])("%s is not sent again when its reply is lost", async (method, call) => {
  const { remote, proxy, requests } = await opened();
  const stalled = proxy.stallAt(method, "reply");
  const outcome = call(remote).catch((error) => error);
  await stalled;
  await vi.waitFor(() => expect(requests).toContain(method));
  proxy.cut();
  expect(await outcome).toMatchObject({
    code: "UNAVAILABLE",
    message: expect.stringMatching(/may or may not/),
  });
  expect(requests).toEqual(["describe", method]);
});

test.each([
  ["a gateway gives up on", (response) => response.writeHead(504).end()],
  ["outlasts timeoutMs", () => {}],
])("the error for a change that %s says that it may have been made", async (_how, answer) => {
  const described = JSON.stringify({ result: { capabilities: [] } });
  const gateway = createServer(({ url }, response) =>
    url.endsWith("describe") ? response.end(described) : answer(response),
  );
  await once(gateway.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => gateway.close().closeAllConnections());
  const url = `http://127.0.0.1:${gateway.address().port}`;
  const remote = await remoteStore({ url, apiKey: "key", principal, timeoutMs: 2000 });
  const [write, read] = await Promise.allSettled([remote.store({ ...ada, text: "once" }), remote.query(all)]);
  expect(write.reason).toMatchObject({
    code: "UNAVAILABLE",
    message: expect.stringMatching(/may or may not/),
  });
  expect(read.reason.message).not.toMatch(/may or may not/);
});

test("a read is sent again when its connection breaks", async () => {
  const { remote, proxy } = await opened();
  await remote.store({ ...ada, text: "kept" });
  const stalled = proxy.stallAt("/query", "reply");
  const found = remote.query(all);
  await stalled;
  proxy.cut();
  expect(await found).toMatchObject([{ text: "kept" }]);
});

test("the server sees each erasure with its kind", async () => {
  const { store, remote } = await opened();
  const seen = [];
  store.onErase((erasure) => seen.push(erasure));
  await remote.eraseEntityAcrossTenants("ada", ["acme", "globex"]);
  await remote.purge({ tenantId: "acme", createdBefore: new Date(5) });
  expect(seen).toEqual([
    { kind: "eraseEntityAcrossTenants", entityId: "ada", tenantIds: ["acme", "globex"] },
    { kind: "purge", tenantId: "acme", createdBefore: new Date(5) },
  ]);
});

test("an update passes the hooks of both sides, and gives what the server stored", async () => {
  const replacing = (pattern) => [
    { beforeWrite: (input) => ({ ...input, text: input.text.replace(pattern, "#") }) },
  ];
  const { remote, store } = await opened({ hooks: replacing("4242"), behind: { hooks: replacing("Lyon") } });
  const ref = { ...ada, memoryId: await remote.store({ ...ada, text: "old", caseId: "c", importance: 0.5 }) };
  const updated = await remote.update(ref, { text: "4242 in Lyon", caseId: null });
  expect(updated).toMatchObject({ text: "# in #", importance: 0.5 });
  expect(updated).not.toHaveProperty("caseId");
  expect(await store.get(ref)).toEqual(updated);
});

test("a key's refusal reaches the caller, from checkErasure too", async () => {
  const { remote } = await opened({ grant: { can: ["read", "forget"] } });
  const refusal = { code: "PERMISSION_DENIED", message: expect.stringContaining("needs a key that can") };
  await expect(remote.store({ ...ada, text: "no" })).rejects.toMatchObject(refusal);
  await expect(
    remote.checkErasure({ kind: "eraseEntity", tenantId: "acme", entityId: "ada" }),
  ).rejects.toMatchObject(refusal);
});

test.each([
  [200, "UNAVAILABLE"],
  [302, "BAD_CONFIG"],
  [404, "BAD_CONFIG"],
  [502, "UNAVAILABLE"],
])("another program's HTTP %i is %s", async (status, code) => {
  const other = createServer((_request, response) =>
    response.writeHead(status, { location: "/" }).end("<html>"),
  );
  await once(other.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void other.close());
  const url = `casemem+http://127.0.0.1:${other.address().port}`;
  await expect(remoteStore({ url, apiKey: "key" })).rejects.toMatchObject({
    code,
    message: expect.stringContaining(`HTTP ${status}`),
  });
});

test.each([
  [{ url: "casemem+http://hunter2@server.invalid", apiKey: "key" }, /no credentials/],
  [{ url: "casemem+http://server.invalid?apiKey=hunter2", apiKey: "key" }, /no parameters/],
  [{ url: "casemem+http://server.invalid", apiKey: "hunter2\n" }, /CASEMEM_REMOTE_API_KEY/],
  [{ url: "casemem+http://server.invalid" }, /CASEMEM_REMOTE_API_KEY/],
])("refuses %j before it connects", async (options, message) => {
  const error = await remoteStore(options).catch((reason) => reason);
  expect(error).toMatchObject({ code: "BAD_CONFIG", message: expect.stringMatching(message) });
  expect(error.message).not.toContain("hunter2");
});
