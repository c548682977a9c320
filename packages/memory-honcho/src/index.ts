import { type BackendDescriptor, defineBackend, type MemoryStore } from "@casemem/core";
import { SERVICE_OPTIONS } from "@casemem/core/internal";
import { openServiceStore, type ServiceOptions, serviceSettings } from "@casemem/core/service";

export type HonchoStoreOptions = ServiceOptions;

/** An idle deriver sleeps for up to 45 s. */
const LEAST_DEFAULT_SETTLE_MS = 60_000;

/** Opens a store on a self-hosted Honcho server. */
export async function honchoStore(options: HonchoStoreOptions): Promise<MemoryStore> {
  const settings = serviceSettings("honcho", options);
  settings.settleMs = options.settleMs ?? Math.max(settings.settleMs, LEAST_DEFAULT_SETTLE_MS);
  // Loaded when used, since the command imports every backend and zod is slow to load.
  const { honchoDriver } = await import("./driver.js");
  return openServiceStore(honchoDriver(settings), settings, options);
}

const backend: BackendDescriptor = defineBackend({
  name: "honcho",
  priority: 70,
  schemes: ["honcho+http", "honcho+https"],
  options: SERVICE_OPTIONS,
  open: (url, options) => honchoStore({ ...options, url }),
});

export default backend;
