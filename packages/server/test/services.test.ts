import { mem0Store } from "@casemem/memory-mem0";
import { revokeKey } from "@casemem/server";
import { fakeMem0, KEY, serve } from "@casemem/test-support/services";
import { expect, test } from "vitest";
import { keyFor, memory, served } from "./support.js";

test("a backend with no scan and no holds is served, and keeps revocations", async () => {
  const store = await mem0Store({ url: (await serve(fakeMem0())).url, apiKey: KEY });
  const { request } = await served({ store });
  const { id, key } = await keyFor();
  const ask = () =>
    request("/casemem/v1/query", { key, body: { tenantId: "acme", entityIds: ["ada"], domain: "chat" } });
  await request("/casemem/v1/store", { key, body: memory("hello") });
  expect(await (await ask()).json()).toMatchObject({ result: [{ text: "hello" }] });
  await revokeKey(store, id);
  expect((await ask()).status).toBe(401);
});
