import { dirname } from "node:path";
import Database from "better-sqlite3";
import { expect, it, onTestFinished } from "vitest";
import { filesIn, open, scope, temporaryPath } from "./support.js";

const found = (path, pattern) =>
  new Set(
    Object.values(filesIn(dirname(path)))
      .join("")
      .match(pattern),
  );

// With secure_delete on, few stale copies are left, and whether any is depends on how pages split.
it.each(["ON", "OFF"])(
  "clears 150 erased entities of 400 from the files, with secure_delete %s",
  async (setting) => {
    const path = temporaryPath();
    const database = new Database(path);
    onTestFinished(() => void database.close());
    const store = await open({ database });
    database.pragma(`secure_delete = ${setting}`);
    const people = Array.from({ length: 400 }, (_, i) => `${i % 8 < 3 ? "gone" : "kept"}${1000 + i}`);
    const memoryOf = (person, round) => ({
      ...scope,
      entityId: `entity${person}`,
      memoryId: `id${person}-${round}`,
      caseId: `case${person}`,
      attributes: { note: `attribute${person}` },
      text: `text${person} `.repeat(round === 3 ? 500 : 1 + round * 3),
    });
    const rounds = [0, 1, 2, 3, 4, 5, 6, 7];
    for (const round of rounds) await store.storeAll(people.map((person) => memoryOf(person, round)));
    const canaries = /(entity|id|case|attribute|text)gone\d{4}/g;
    expect(found(path, canaries).size).toBe(150 * 5);

    for (const person of people) {
      if (person.startsWith("gone")) expect(await store.eraseEntity(`entity${person}`, "acme")).toBe(8);
    }
    expect(found(path, canaries).size).toBeGreaterThan(0);
    expect(await store.scrub()).toMatchObject({
      status: "done",
      locks: expect.stringContaining("write lock"),
    });
    expect(found(path, /gone\d/g)).toEqual(new Set());

    for (const person of people.filter((name) => name.startsWith("kept"))) {
      const { memories } = await store.scan({ tenantId: "acme", entityId: `entity${person}` });
      expect(memories).toMatchObject(rounds.map((round) => memoryOf(person, round)));
    }
  },
);

it.each(["BEGIN; SELECT * FROM casemem_memories", "BEGIN IMMEDIATE"])(
  "is blocked by another connection's %s",
  async (sql) => {
    const path = temporaryPath();
    const store = await open({ path, timeoutMs: 50 });
    await store.store({ ...scope, text: "canary" });
    await store.eraseEntity("ada", "acme");
    const other = new Database(path).exec(sql);
    expect(await store.scrub()).toMatchObject({
      status: "blocked",
      reason: expect.stringContaining("open reader"),
    });
    other.exec("COMMIT");
    expect((await store.scrub()).status).toBe("done");
    expect(found(path, /canary/g).size).toBe(0);
    other.close();
  },
);
