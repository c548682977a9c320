import {
  type BackendDescriptor,
  type CaseMemoryStore,
  createStorageStore,
  defineBackend,
  MemoryError,
  type StorageOptions,
} from "@casemem/core";
import { type EntityDocument, mapPort } from "./map-port.js";

export interface MapStoreOptions extends StorageOptions {
  /** Stands in for the caller's own database client. */
  documents: Map<string, EntityDocument>;
}

export async function mapStore(options: MapStoreOptions): Promise<CaseMemoryStore> {
  return createStorageStore(mapPort(options.documents, "map:"), options);
}

const backend: BackendDescriptor = defineBackend({
  name: "map",
  priority: 15,
  schemes: ["map"],
  defaultUrl: "map:",
  async open(_url, options) {
    if (options.create === false || options.readOnly) {
      throw new MemoryError("BAD_CONFIG", "A new map holds no store. Name a backend that keeps its data.");
    }
    return mapStore({ ...options, documents: new Map() });
  },
});

export default backend;
