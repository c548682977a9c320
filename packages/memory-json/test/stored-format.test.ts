import { chmodSync, copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ticketKey } from "@casemem/core";
import { expectFormat2Sample } from "@casemem/test-support/format-2";
import { expect, it } from "vitest";
import { child, filesIn, open, scope, temporaryPath } from "./support.js";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const { tenantId, entityId } = scope;

function version1() {
  const path = temporaryPath();
  copyFileSync(join(import.meta.dirname, "fixtures/v1.json"), path);
  return path;
}

/** The sample of version 1, as `edit` leaves it. */
function sample(edit) {
  const path = version1();
  const file = read(path);
  edit(file);
  writeFileSync(path, JSON.stringify(file));
  return { path, file };
}

it("reads and changes the sample of version 2", async () => {
  const path = temporaryPath();
  copyFileSync(join(import.meta.dirname, "fixtures/v2.json"), path);
  await expectFormat2Sample({
    open: (options) => open({ ...options, path }),
    ticket: "Q--LI2s4LnvfzOv_",
    editLog: () => read(path).entities.find((entity) => entity.entityId === entityId).edits,
  });
});

it("migrates version 1 when opened for writing, and changes no memory", async () => {
  const path = version1();
  const { entities } = read(path);
  const store = await open({ path });
  expect(read(path)).toEqual({
    format: "casemem-json",
    version: 3,
    compatibleFrom: 3,
    store: { id: expect.any(String) },
    revision: expect.any(String),
    holds: [],
    tickets: [],
    entities,
  });
  expect((await store.diagnose()).schemaVersion).toBe(3);
  const migrated = filesIn(dirname(path));
  await open({ path });
  expect(filesIn(dirname(path))).toEqual(migrated);
});

it("reads version 1 as it is with readOnly, and follows another process's migration", async () => {
  const path = version1();
  const before = filesIn(dirname(path));
  const reader = await open({ path, readOnly: true });
  const query = { tenantId, entityIds: [entityId], domain: "support", question: "kettle" };
  expect(await reader.query(query)).toMatchObject([{ memoryId: "full" }]);
  expect(reader.capabilities).toContain("history");
  expect((await reader.diagnose()).schemaVersion).toBe(1);
  expect(filesIn(dirname(path))).toEqual(before);
  await open({ path });
  expect((await reader.diagnose()).schemaVersion).toBe(3);
});

it("still reads version 1 for a user who may not migrate it", async () => {
  const path = version1();
  chmodSync(path, 0o444);
  chmodSync(dirname(path), 0o555);
  const { next } = child(`
    await import("./dist/json-file.js");
    if (process.getuid() === 0) process.setuid(65534);
    const store = await jsonStore({ path: ${JSON.stringify(path)}, principal });
    say([(await store.query(everything)).length, (await store.diagnose()).schemaVersion]);`);
  expect(await next()).toEqual([1, 1]);
});

it("keeps facts, sources and the log of edits for the next process", async () => {
  const path = version1();
  const { epoch } = read(path).entities[0];
  await (await open({ path })).store({ ...scope, memoryId: "m", text: "a", factId: "f", sourceId: "full" });
  expect(read(path).entities[0]).not.toHaveProperty("edits");
  await (await open({ path })).eraseById("expired", entityId, tenantId);
  const middle = read(path).entities[0];
  expect(middle.memories.at(-1)).toMatchObject({ factId: "f", sourceId: "full" });
  expect(await (await open({ path })).eraseFact({ ...scope, factId: "full" })).toBe(2);
  const last = read(path).entities[0];
  expect(last.edits).toBe(`;${epoch},${middle.epoch},-3;${middle.epoch},${last.epoch},-2,-5`);
});

it("keeps holds and tickets, which need no memories", async () => {
  const owner = { tenantId, entityId: "nobody" };
  const time = "2030-01-01T00:00:00.000Z";
  const holds = [{ ...owner, holdId: "h", domain: "d", caseId: "c", reference: "R-1", createdAt: time }];
  const tickets = [{ ...owner, domain: "d", ticket: "t", expiresAt: time }];
  const { path } = sample((file) => Object.assign(file, { version: 2, holds, tickets }));
  const store = await open({ path });
  const { id } = read(path).store;
  await store.store({ ...scope, text: "new" });
  expect(read(path)).toMatchObject({ holds, store: { id } });
  expect(read(path).tickets).toEqual([
    { tenantId, key: ticketKey(tenantId, tickets[0]), ticket: "t", expiresAt: time },
  ]);
  expect((await store.listEntities({ tenantId })).entityIds).toEqual([entityId]);
});

it.each([{ compatibleFrom: 3 }, {}])(
  "rewrites a newer file that says %o, and loses nothing",
  async (says) => {
    const { path, file } = sample((file) => {
      Object.assign(file, { version: 4, later: { a: 1 }, ...says });
      for (const entity of file.entities) {
        entity.later = "of the entity";
        entity.memories[0].later = "of the memory";
      }
      file.entities[0].memories[0].embedding.later = "of the vector";
    });
    const store = await open({ path });
    await store.store({ ...scope, entityId: "bob", text: "new" });
    const { entities, ...header } = read(path);
    expect({ ...header, entities: entities.filter((entity) => entity.entityId !== "bob") }).toEqual({
      ...file,
      holds: [],
      tickets: [],
      revision: expect.any(String),
      store: expect.objectContaining({ seal: "none" }),
    });
    expect((await store.diagnose()).schemaVersion).toBe(4);

    const embedder = { id: "other", embed: async (texts) => texts.map(() => Float32Array.of(1)) };
    await (await open({ path, embedder })).reembed({ tenantId });
    expect(read(path).entities[0].memories[0]).toMatchObject({
      later: "of the memory",
      embedding: { id: "other" },
    });

    await store.eraseEntity(entityId, tenantId);
    await store.store({ ...scope, memoryId: "full", text: "back" });
    expect(
      JSON.stringify(read(path).entities.filter((entity) => entity.tenantId === tenantId)),
    ).not.toContain("later");
  },
);
