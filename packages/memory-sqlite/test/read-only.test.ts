import { chmodSync, copyFileSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect, it } from "vitest";
import { child, filesIn, open, scope, temporaryFolder, temporaryPath, textsIn } from "./support.js";

/** Changes the store as its owner, and leaves its folder closed to writing. */
async function asOwner(path, work) {
  chmodSync(dirname(path), 0o755);
  const store = await open({ path });
  await work(store);
  await store.close();
  chmodSync(path, 0o644);
  chmodSync(dirname(path), 0o555);
}

async function closedStore() {
  const path = temporaryPath();
  await asOwner(path, (store) => store.store({ ...scope, text: "parcel one" }));
  return path;
}

function scratchFolder(mode = 0o777) {
  const folder = temporaryFolder();
  chmodSync(folder, mode);
  return folder;
}

/** A reader that answers each line of input with a search. Root may write anywhere, so it becomes nobody. */
function reader(path, scratch) {
  const running = child(
    `new Database(":memory:").close();
    await (await sqliteStore({ path: ":memory:" })).close();
    if (process.getuid() === 0) process.setgid(65534), process.setuid(65534);
    const report = ({ code, message, cause }) => ({ code, message, cause: cause?.code });
    try {
      const store = await sqliteStore({ path: ${JSON.stringify(path)}, principal, readOnly: true });
      for await (const _ of process.stdin) {
        say(await store.query({ ...everything, question: "parcel" }).then((found) => found.map(({ text }) => text), report));
      }
      await store.close();
    } catch (error) {
      say(report(error));
    }`,
    { env: { TMPDIR: scratch } },
  );
  return { ...running, search: () => running.stdin.write("\n") && running.next() };
}

it("reads in place where it can, and leaves the folder as it was", async () => {
  const path = await closedStore();
  chmodSync(dirname(path), 0o755);
  const before = filesIn(dirname(path));
  const store = await open({ path, readOnly: true });
  expect(await textsIn(store)).toEqual(["parcel one"]);
  await store.close();
  expect(filesIn(dirname(path))).toEqual(before);
});

it("reads a private copy in a closed folder, follows the original, and removes the copy on close", async () => {
  const [path, scratch] = [await closedStore(), scratchFolder()];
  const { search, stdin, exited } = reader(path, scratch);
  expect(await search()).toEqual(["parcel one"]);
  const [first] = readdirSync(scratch);
  expect(await search()).toEqual(["parcel one"]);
  expect(readdirSync(scratch)).toEqual([first]);

  await asOwner(path, (store) => store.eraseEntity("ada", "acme"));
  expect(await search()).toEqual([]);
  await asOwner(path, (store) => store.store({ ...scope, text: "parcel two" }));
  expect(await search()).toEqual(["parcel two"]);
  expect(readdirSync(scratch)).toHaveLength(1);

  await asOwner(path, async (store) => {
    await store.eraseEntity("ada", "acme");
    expect(await search()).toEqual([]);
  });
  stdin.end();
  expect(await exited).toBe(0);
  expect(readdirSync(scratch)).toEqual([]);
});

it("leaves nothing that would lock the owner out, in an open folder with a closed file", async () => {
  const path = await closedStore();
  chmodSync(dirname(path), 0o777);
  chmodSync(path, 0o444);
  expect(await reader(path, scratchFolder()).search()).toEqual(["parcel one"]);
  expect(readdirSync(dirname(path))).toEqual(["store.db"]);
});

it("copies the WAL too", async () => {
  const [live, path] = [temporaryPath(), temporaryPath()];
  await (await open({ path: live })).store({ ...scope, text: "parcel in the WAL" });
  for (const part of ["", "-wal"]) copyFileSync(live + part, path + part);
  chmodSync(dirname(path), 0o555);
  expect(await reader(path, scratchFolder()).search()).toEqual(["parcel in the WAL"]);
});

it("sweeps up the copy of a killed reader, and not that of a live one", async () => {
  const [path, scratch] = [await closedStore(), scratchFolder()];
  const [live, killed] = [reader(path, scratch), reader(path, scratch)];
  await Promise.all([live.search(), killed.search()]);
  await killed.kill();
  const before = readdirSync(scratch);
  expect(before).toHaveLength(2);
  await reader(path, scratch).search();
  expect(readdirSync(scratch).filter((name) => before.includes(name))).toHaveLength(1);
  expect(await live.search()).toEqual(["parcel one"]);
});

it("names the path and keeps the cause when no copy can be made", async () => {
  const path = await closedStore();
  expect(await reader(path, scratchFolder(0o555)).next()).toEqual({
    code: "UNAVAILABLE",
    message: expect.stringContaining(path),
    cause: "EACCES",
  });
});
