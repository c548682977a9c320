import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore } from "@casemem/core/container";
import inmem from "@casemem/memory-inmem";
import json from "@casemem/memory-json";
import sqlite from "@casemem/memory-sqlite";
import { beforeEach, describe, expect, test, vi } from "vitest";

const principal = { tenantId: "acme" };
const NOTE = { ...principal, entityId: "ann", domain: "chat", text: "tea" };

beforeEach(() => {
  const [before, folder] = [process.cwd(), mkdtempSync(join(tmpdir(), "casemem-addresses-"))];
  process.chdir(folder);
  mkdirSync("home");
  vi.stubEnv("HOME", join(folder, "home"));
  return () => {
    vi.unstubAllEnvs();
    process.chdir(before);
    rmSync(folder, { recursive: true });
  };
});

describe.for([sqlite, json])("$name", (backend) => {
  async function using(path, work) {
    const store = await openStore({ url: `${backend.name}:${path}`, backends: [backend], principal });
    return work(store).finally(() => store.close());
  }

  test("takes ~ for the home folder, unless a store is in a folder of that name", async () => {
    mkdirSync("~");
    await using("./~/old", (store) => store.store(NOTE));
    await using("~/new", (store) => store.store(NOTE));
    expect([existsSync("home/new"), existsSync("~/new")]).toEqual([true, false]);
    expect(await using("~/old", (store) => store.eraseEntity("ann", "acme"))).toBe(1);
  });

  test("is warned of when a higher backend wins beside its filled default file", async () => {
    async function warnings(options = {}) {
      const seen = [];
      const backends = [backend, { ...inmem, priority: 99 }];
      await (
        await openStore({ backends, env: {}, onWarning: (message) => seen.push(message), ...options })
      ).close();
      return seen;
    }
    const file = backend.defaultUrl.split(":")[1];
    expect(await warnings()).toEqual([]);
    await using(file, (store) => store.store(NOTE));
    expect(await warnings()).toEqual([expect.stringContaining(`casemem copy --url ${backend.defaultUrl}`)]);
    expect(await warnings({ url: "inmem:" })).toEqual([]);
    await using(file, (store) => store.eraseEntity("ann", "acme"));
    expect(await warnings()).toEqual([]);
    writeFileSync(file, "damaged");
    expect(await warnings()).toEqual([expect.stringContaining("may hold memories")]);
  });
});
