import { randomUUID } from "node:crypto";
import {
  type BackendDescriptor,
  checkStorageOptions,
  createStorageStore,
  defineBackend,
  MemoryError,
  type MemoryStore,
  MemoryTable,
  type StorageOptions,
} from "@casemem/core";

/** A new, empty store in process memory. It shares nothing with any other and needs no closing. */
export function inMemoryStore(options: StorageOptions = {}): MemoryStore {
  checkStorageOptions(options, []);
  if (options.create === false) {
    throw new MemoryError(
      "BAD_CONFIG",
      "An inmem store always starts empty, so there is none to open. Give the URL of a durable store.",
    );
  }
  return createStorageStore(new MemoryTable("inmem", "inmem:", { id: randomUUID() }), options);
}

const backend: BackendDescriptor = defineBackend({
  name: "inmem",
  priority: 10,
  schemes: ["inmem"],
  defaultUrl: "inmem:",
  options: [],
  ephemeral: true,
  open: async (_url, options) => inMemoryStore(options),
});

export default backend;
