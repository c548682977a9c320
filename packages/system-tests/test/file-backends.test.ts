import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import json from "@casemem/memory-json";
import sqlite from "@casemem/memory-sqlite";
import * as jsonSupport from "@casemem/test-support/json";
import * as sqliteSupport from "@casemem/test-support/sqlite";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

const { everything, principal, scope, temporaryFolder, temporaryPath, textsIn } = sqliteSupport;

describe.each([
  { name: "json", backend: json, fixture: "v1.json", ...jsonSupport },
  { name: "sqlite", backend: sqlite, fixture: "v1.db", ...sqliteSupport },
])("$name", ({ name, backend, fixture, child, open }) => {
  const writer = (path, body, options?) =>
    child(`const store = await ${name}Store({ path: ${JSON.stringify(path)}, principal }); ${body}`, options);

  it("opens a file of format version 1, and goes on writing to it", async () => {
    const fixtures = join(import.meta.dirname, `../../memory-${name}/test/fixtures`);
    const path = temporaryPath();
    copyFileSync(join(fixtures, fixture), path);
    const store = await open({ path, create: false });
    const memories = [];
    for (const tenantId of (await store.listTenants()).sort()) {
      memories.push(
        ...(await store.scan({ tenantId, includeExpired: true, includeEmbeddings: true })).memories,
      );
    }
    const expected = JSON.parse(readFileSync(join(fixtures, "v1.expected.json"), "utf8"));
    expect(JSON.parse(JSON.stringify(memories))).toEqual(expected);
    await store.store({ ...scope, text: "A second kettle" });
    expect(await store.query({ ...everything, question: "kettle" })).toHaveLength(2);
  });

  it("loses nothing when processes share the file, and lets them exit by themselves", async () => {
    const path = temporaryPath();
    const writers = ["Asia/Tokyo", "America/Lima", "UTC"].map((TZ) =>
      writer(
        path,
        `say("ready");
        for await (const _ of process.stdin);
        for (let i = 0; i < 50; i++) await store.store({ ...scope, text: "parcel ${TZ} " + i, createdAt: new Date(86_400_123) });
        await store.query({ ...everything, question: "parcel" });
        await store.close();`,
        { env: { TZ } },
      ),
    );
    await Promise.all(writers.map(({ next }) => next()));
    for (const { stdin } of writers) stdin.end();
    expect(await Promise.all(writers.map(({ exited }) => exited))).toEqual([0, 0, 0]);
    const found = await (await open({ path })).query(everything);
    expect(new Set(found.map(({ text }) => text)).size).toBe(150);
    expect(new Set(found.map(({ createdAt }) => +createdAt))).toEqual(new Set([86_400_123]));
  });

  it("keeps what was acknowledged before kill -9", async () => {
    const path = temporaryPath();
    const { next, kill } = writer(
      path,
      `for (let i = 1; ; i++) await store.store({ ...scope, text: "n" + i }), i <= 20 && say(i);`,
    );
    while ((await next()) < 20);
    await kill();
    const { memories } = await (await open({ path })).scan({ tenantId: "acme", limit: 20 });
    expect(memories.map(({ text }) => text)).toEqual(Array.from({ length: 20 }, (_, i) => `n${i + 1}`));
  });

  it("names a full disk when the system refuses to grow a file, and keeps earlier data", async () => {
    const path = temporaryPath();
    const { next, exited } = writer(
      path,
      `await store.store({ ...scope, text: "earlier" });
      say(await store.store({ ...scope, text: "x".repeat(1_000_000) }).catch(({ code, message }) => ({ code, message })));
      await store.store({ ...scope, text: "later" });`,
      { shellPrefix: "ulimit -f 512;" },
    );
    expect(await next()).toEqual({ code: "UNAVAILABLE", message: expect.stringContaining("disk is full") });
    expect(await exited).toBe(0);
    expect(await textsIn(await open({ path }))).toEqual(["later", "earlier"]);
  });

  it("opens exactly the file that a URL names, or refuses the URL", async () => {
    const awkward = fc.string({ unit: fc.constantFrom(..."a?=#%20 :\\'\n\0é"), minLength: 1 });
    const names = fc
      .oneof(awkward, fc.string({ unit: "binary", minLength: 1 }))
      .filter((file) => !/\/|^\.+$/.test(file));
    let opened = 0;
    await fc.assert(
      fc.asyncProperty(names, async (file) => {
        const folder = temporaryFolder();
        const store = await backend.open(`${name}:${folder}/${file}`, { principal }).catch((error) => {
          expect(error.code).toBe("BAD_CONFIG");
        });
        await store?.close();
        expect(readdirSync(folder)).toEqual(store ? [file] : []);
        if (store) expect(store.location).toBe(`${name}:${resolve(folder, file)}`);
        if (store) opened++;
      }),
      { seed: 1, numRuns: 80 },
    );
    expect(opened).toBeGreaterThan(30);
  });

  it("reads three slashes as an absolute path, and refuses a host or parameters", async () => {
    const path = temporaryPath();
    const store = await backend.open(`${name}://${path}`, {});
    await store.close();
    expect(store.location).toBe(`${name}:${path}`);
    for (const rest of ["", "//", `/${path}`, `${path}?mode=ro`]) {
      await expect(backend.open(`${name}:${rest}`, {})).rejects.toMatchObject({ code: "BAD_CONFIG" });
    }
  });
});
