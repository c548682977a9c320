// Keys that release 0.2.0 signed, and what it stored to revoke one. Never regenerate them.
import { readFileSync } from "node:fs";
import { inMemoryStore } from "@casemem/memory-inmem";
import { revokeKeys } from "@casemem/server";
import { expect, test } from "vitest";
import { asAdmin, served } from "./support.js";

const sample = JSON.parse(readFileSync(new URL("fixtures/keys-v1.json", import.meta.url), "utf8"));

async function describeKey({ key }, store?) {
  const { request } = await served({ store, secret: sample.secret });
  return (await request("/casemem/v1/describe", { key })).json();
}

test.each(["narrow", "wide"])("the sample's %s key allows what it was made to", async (which) => {
  expect((await describeKey(sample[which])).result.key).toEqual(sample[which].standsFor);
});

test("the sample's revocation stops its key, and no other", async () => {
  const store = inMemoryStore();
  await asAdmin(() => store.store(sample.revocation));
  expect(await describeKey(sample.narrow, store)).toMatchObject({
    message: expect.stringContaining("revoked"),
  });
  expect(await describeKey(sample.wide, store)).toHaveProperty("result");
});

test("a key that does not say when it was issued is ended with its tenant's", async () => {
  const store = inMemoryStore();
  await revokeKeys(store, { tenantId: "acme" });
  expect((await describeKey(sample.wide, store)).message).toContain("revoked");
});
