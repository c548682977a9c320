import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { exportMemories, importMemories } from "@casemem/admin";
import { inMemoryStore } from "@casemem/memory-inmem";
import { expect, onTestFinished } from "vitest";

export const KEY = "a key that is only for tests";
export const ADMIN = { tenantId: "ops", actorId: "dana", crossTenantAdmin: true };

export function tempPath(name = "file") {
  const folder = mkdtempSync(join(tmpdir(), "casemem-admin-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, name);
}

export function fileWith(content, name?) {
  const path = tempPath(name);
  writeFileSync(path, content);
  return path;
}

export const adminStore = (options = {}) => inMemoryStore({ principal: ADMIN, ...options });

export const memory = (entityId, text, more = {}) => ({
  tenantId: "acme",
  entityId,
  domain: "chat",
  text,
  ...more,
});

export async function everything(store) {
  const all = [];
  for (const tenantId of (await store.listTenants()).sort()) {
    let cursor: string | undefined;
    do {
      const page = await store.scan({
        tenantId,
        includeExpired: true,
        includeEmbeddings: true,
        limit: 1000,
        cursor,
      });
      all.push(...page.memories);
      cursor = page.cursor;
    } while (cursor);
  }
  return all;
}

export const texts = async (store) => (await everything(store)).map((found) => found.text);

export async function exported(store, options) {
  const output = new PassThrough();
  const chunks = [];
  output.on("data", (chunk) => chunks.push(chunk));
  await exportMemories(store, output, options);
  return Buffer.concat(chunks).toString();
}

export const failure = (code, message) => ({ code, message: expect.stringMatching(message) });

export const SCOPE = { tenantId: "acme", domain: "chat" };
export const ANN = { entityId: "ann" };
export const json = (value) => JSON.stringify(value, null, 1);

export async function imported(content, options = {}) {
  const [store, notices] = [adminStore(), []];
  await importMemories(store, fileWith(content), {
    ...SCOPE,
    onNotice: (each) => notices.push(each),
    ...options,
  });
  return { memories: await everything(store), texts: await texts(store), notices: notices.join("\n") };
}
