import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, utimesSync } from "node:fs";
import { eraseWithReceipt, openLedger, proveErasure, replayLedger, verifyLedger } from "@casemem/admin";
import { temporaryPath } from "@casemem/test-support/json";
import { postgresProgram, startLocalPostgres } from "@casemem/testkit/servers";
import { expect, it, onTestFinished } from "vitest";
import { openAt } from "../../src/faults/backends.js";
import { startChild } from "../../src/faults/child.js";
import { installed } from "./installed.js";

const key = "a key that is only for tests";

function startEraser(settings) {
  const folder = temporaryPath();
  mkdirSync(folder);
  const child = startChild("ledger-child", { folder, ...settings });
  onTestFinished(() => child.stop());
  return { ...child, halted: once(child.process.stdout, "data") };
}

/** The child says that it halts just before it does, so one signal may come too early. */
function resumed(child) {
  const timer = setInterval(() => child.process.kill("SIGCONT"), 20);
  return child.next().finally(() => clearInterval(timer));
}

it("three replicas erase through one ledger while one is killed and one paused, and a replay undoes a restore", async ({
  skip,
}) => {
  skip(!installed("postgres"));
  const server = await startLocalPostgres();
  onTestFinished(() => server.stop());
  const { url } = server;
  const psql = (input) =>
    execFileSync(postgresProgram("psql"), ["-Xq", "-v", "ON_ERROR_STOP=1", url], { input });
  psql("CREATE DATABASE compliance");
  const settings = { url: url.replace(/postgres$/, "compliance"), key };
  const store = await openAt(url);
  onTestFinished(() => store.close());
  const lists = ["a", "b", "c"].map((replica) => Array.from({ length: 30 }, (_, i) => `${replica}${i}`));
  await store.storeAll(
    [...lists.flat(), "bystander"].map((entityId) => ({
      tenantId: "acme",
      entityId,
      domain: "chat",
      text: "tea",
    })),
  );
  const backup = execFileSync(postgresProgram("pg_dump"), ["--clean", url]);

  const where = "after the delete";
  const [killed, paused, steady] = [
    { at: "a20", where, signal: "SIGKILL" },
    { at: "b10", where, signal: "SIGSTOP" },
    undefined,
  ].map((fault, i) => startEraser({ url, ledger: settings, people: lists[i], fault }));
  await Promise.all([killed.halted, paused.halted]);
  // Its replacement goes on after the person whose outcome was never written, while the other is still paused.
  const replacement = startEraser({ url, ledger: settings, people: lists[0].slice(21) });
  const head = [...(await steady.next()), ...(await replacement.next()), ...(await resumed(paused))];
  expect(head).toHaveLength(69);

  psql(backup);
  const ledger = await openLedger({ ...settings, create: false });
  const prove = (entityId) => proveErasure(store, ledger, { tenantId: "acme", entityId, head });
  expect(await prove("a20")).toMatchObject({ ok: false, entries: [{ outcome: "unconfirmed" }] });
  expect(await replayLedger(store, ledger, { head })).toMatchObject({
    erasures: 90,
    receipt: { erased: 90 },
  });
  expect((await store.listEntities({ tenantId: "acme" })).entityIds).toEqual(["bystander"]);
  for (const entityId of lists.flat()) expect((await prove(entityId)).problems, entityId).toEqual([]);
  expect((await prove("bystander")).ok).toBe(false);
}, 180_000);

it("a writer that was paused inside a file's lock notices that it lost it, and signs again", async () => {
  const [url, path] = [`json:${temporaryPath()}`, temporaryPath()];
  const [store, ledger] = [await openAt(url), await openLedger({ path, key })];
  onTestFinished(() => store.close());
  const fault = { at: "ann", where: "inside the lock", signal: "SIGSTOP" };
  const paused = startEraser({ url, ledger: { path, key }, people: ["ann"], fault });
  await paused.halted;
  // As it looks after ten seconds.
  utimesSync(`${path}.lock`, 1, 1);
  const { ledgerHead } = await eraseWithReceipt(
    store,
    { kind: "eraseEntity", tenantId: "acme", entityId: "bob" },
    { ledger },
  );

  const head = [ledgerHead, ...(await resumed(paused))];
  expect(await verifyLedger(store, ledger, { head })).toMatchObject({ erasures: 2 });
  const lines = readFileSync(path, "utf8").trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line).seq)).toEqual([undefined, 1, 2, 3, 4]);
});
