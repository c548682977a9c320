import { randomBytes } from "node:crypto";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sqliteStore } from "@casemem/memory-sqlite";
import { sealing } from "@casemem/seal";
import Database from "better-sqlite3";
import { onTestFinished } from "vitest";

export const ADMIN = { tenantId: "acme", crossTenantAdmin: true };
export const newMaster = () => randomBytes(32).toString("base64");
export const uniqueName = () => `t${randomBytes(6).toString("hex")}`;
export const note = (entityId, text, more = {}) => ({
  tenantId: "acme",
  entityId,
  domain: "chat",
  text,
  ...more,
});
export const textsOf = async (store, entityId) =>
  (await store.scan({ tenantId: "acme", entityId })).memories.map(({ text }) => text);

export function temporaryFile(name) {
  const folder = mkdtempSync(join(tmpdir(), "casemem-seal-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, name);
}

export function sql(path, text, ...values) {
  const database = new Database(path);
  try {
    const statement = database.prepare(text);
    return statement.reader ? statement.all(...values) : statement.run(...values);
  } finally {
    database.close();
  }
}

export function dumpOf(path) {
  const tables = sql(path, "SELECT name FROM sqlite_schema WHERE type = 'table'");
  return JSON.stringify(tables.map(({ name }) => sql(path, `SELECT * FROM ${name}`)));
}

export function backUp(path) {
  const copy = temporaryFile("backup.db");
  sql(path, "VACUUM INTO ?", copy);
  return { path: copy, restore: () => copyFileSync(copy, path) };
}

/** A store and its keys, each in a SQLite file. `around` stands between the seal and each method of the store's port. */
export function sealedFiles() {
  const files = { path: temporaryFile("store.db"), keyPath: temporaryFile("keys.db"), master: newMaster() };
  const keys = `sqlite:${files.keyPath}`;
  async function open({ around = {}, path = files.path, ...given } = {}) {
    const seal = sealing({ keys, master: files.master, ...given });
    const intercepted = (port) =>
      Object.entries(around).map(([name, intercept]) => [
        name,
        (...args) => intercept(() => port[name](...args), ...args),
      ]);
    const wrap = (port, options) => seal.wrap({ ...port, ...Object.fromEntries(intercepted(port)) }, options);
    const store = await sqliteStore({ path, principal: ADMIN, sealing: { wrap } });
    onTestFinished(() => store.close());
    return store;
  }
  return { ...files, keys, open };
}
