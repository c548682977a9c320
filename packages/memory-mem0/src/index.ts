import { type BackendDescriptor, defineBackend, type MemoryStore } from "@casemem/core";
import { SERVICE_OPTIONS } from "@casemem/core/internal";
import { openServiceStore, type ServiceOptions, serviceSettings } from "@casemem/core/service";

export type Mem0StoreOptions = ServiceOptions;

/** Opens a store on a self-hosted Mem0 server. */
export async function mem0Store(options: Mem0StoreOptions): Promise<MemoryStore> {
  const settings = serviceSettings("mem0", options);
  // Loaded when used, since the command imports every backend and zod is slow to load.
  const { mem0Driver } = await import("./driver.js");
  return openServiceStore(mem0Driver(settings), settings, options);
}

const backend: BackendDescriptor = defineBackend({
  name: "mem0",
  priority: 60,
  schemes: ["mem0+http", "mem0+https"],
  options: SERVICE_OPTIONS,
  open: (url, options) => mem0Store({ ...options, url }),
});

export default backend;
