import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import {
  checkStorageOptions,
  DEFAULT_TIMEOUT_MS,
  type Finding,
  MemoryError,
  type MemoryStore,
  type StorageOptions,
  type StoragePort,
} from "@casemem/core";
import { openStorageStore } from "@casemem/core/internal";
import { translate } from "./errors.js";
import type { JsonFile } from "./json-file.js";

export interface JsonStoreOptions extends StorageOptions {
  path: string;
}

const COMFORTABLE_BYTES = 5_000_000;
const TOO_LARGE: Finding = {
  severity: "warning",
  problem: "The file is over 5 MB, and every write rewrites all of it.",
  remedy: "Copy the store to SQLite.",
};

function jsonPort(file: JsonFile, path: string): StoragePort {
  return {
    name: "json",
    location: `json:${path}`,
    durable: true,
    comparesStamps: true,
    restricts: true,
    write: (entities, stamp) => file.change((table) => table.write(entities, stamp)),
    remove: (entity, removal, stamp) => file.change((table) => table.remove(entity, removal, stamp)),
    removeFact: (scope, factId, stamp) => file.change((table) => table.removeFact(scope, factId, stamp)),
    removeTenant: (tenantId) => file.change((table) => table.removeTenant(tenantId)),
    setEmbeddings: (entity, rows, stamp) => file.change((table) => table.setEmbeddings(entity, rows, stamp)),
    addHold: (hold, stamp) => file.change((table) => table.addHold(hold, stamp)),
    removeHold: (entity, holdId, stamp) => file.change((table) => table.removeHold(entity, holdId, stamp)),
    readHolds: (where) => file.read((table) => table.readHolds(where)),
    listHeldTenants: () => file.read((table) => table.listHeldTenants()),
    takeTickets: async (tenantId, places, terms) =>
      (await file.read(async (table) => table.lastingTickets(tenantId, places, terms.keepUntil))) ??
      file.change((table) => table.takeTickets(tenantId, places, terms)),
    sweepTickets: (tenantId, time, limit) =>
      file.change((table) => table.sweepTickets(tenantId, time, limit)),
    readStoreRecord: () => file.read((table) => table.readStoreRecord()),
    swapStoreValue: (name, found, value) => file.change((table) => table.swapStoreValue(name, found, value)),
    readChanges: (scope, request) => file.read((table) => table.readChanges(scope, request)),
    readFacts: (scope, factIds) => file.read((table) => table.readFacts(scope, factIds)),
    fetch: (scope, seqs) => file.read((table) => table.fetch(scope, seqs)),
    page: (request) => file.read((table) => table.page(request)),
    newest: (request) => file.read((table) => table.newest(request)),
    listEntities: (tenantId, request) => file.read((table) => table.listEntities(tenantId, request)),
    listVersions: (tenantId, request) => file.read((table) => table.listVersions(tenantId, request)),
    countRows: (pool, most) => file.read((table) => table.countRows(pool, most)),
    listTenants: () => file.read((table) => table.listTenants()),
    async scrub() {
      // Taking the lock removes a killed writer's temporary file, the only thing that could be left.
      await file.change(async () => {});
      return {
        status: "done",
        locks: "Takes the file's write lock for a moment.",
        beyondReach: [
          "backups and other copies of the file",
          "disk blocks that the file system has freed, and its snapshots",
        ],
      };
    },
    diagnose: () =>
      file.read(async () => ({
        schemaVersion: file.version,
        findings: statSync(path).size > COMFORTABLE_BYTES ? [{ ...TOO_LARGE }] : [],
      })),
  };
}

/** Where a missing file belongs: at the end of any links that already point to it. */
function targetOf(path: string): string {
  const folder = dirname(path);
  if (!existsSync(folder))
    throw new MemoryError(
      "BAD_CONFIG",
      `The folder ${folder} does not exist. Create it, or correct the path.`,
    );
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return targetOf(resolve(realpathSync(folder), readlinkSync(path)));
}

/** Opens a store in one JSON file, which processes may share. */
export async function jsonStore(options: JsonStoreOptions): Promise<MemoryStore> {
  checkStorageOptions(options, ["path"]);
  if (typeof options.path !== "string" || options.path.trim() === "") {
    throw new MemoryError("BAD_CONFIG", "Give the JSON store a path, such as json:casemem.json.");
  }
  const path = resolve(options.path);
  const timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  // Loaded late, so that a program which only lists this backend does not load zod.
  const { JsonFile } = await import("./json-file.js");
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    if (found?.isDirectory()) throw new MemoryError("BAD_CONFIG", `${path} is a folder. Name a file in it.`);
    if (!found) {
      if (options.readOnly || options.create === false) {
        throw new MemoryError(
          "BAD_CONFIG",
          `There is no casemem store at json:${path}. Check the path, or store a memory there first.`,
        );
      }
      await new JsonFile(targetOf(path), timeoutMs).create();
    }
    // Writes must replace the file itself: replacing a link would leave erased text in its target.
    const real = realpathSync(path);
    const file = new JsonFile(real, timeoutMs);
    file.refresh();
    if (!options.readOnly) await file.migrate();
    return await openStorageStore(jsonPort(file, real), options);
  } catch (error) {
    throw translate(error, path, "opening");
  }
}
