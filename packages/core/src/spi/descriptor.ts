import type { StorageOptions } from "./options.js";
import type { CaseMemoryStore } from "./store.js";

export const SPI_VERSION = 1;

/** The shared options, and any that one backend adds. A backend ignores those of other backends. */
export type OpenOptions = StorageOptions & { readonly [backendOption: string]: unknown };

export interface BackendDefinition {
  /** Lower case. The ladder reads its address from `CASEMEM_<NAME>_URL`. */
  name: string;
  /** The highest installed wins. */
  priority: number;
  /** URL schemes without the colon, such as `["postgres", "postgresql"]`. */
  schemes: readonly string[];
  /** The address to use when none is configured. */
  defaultUrl?: string;
  /** The names of the options that it adds to the shared ones. With this list, an unknown option draws a warning. */
  options?: readonly string[];
  /** Says that it forgets everything on exit, which draws a warning if it wins in production. */
  ephemeral?: boolean;
  /** Connects, so that an unreachable server is `UNAVAILABLE` here and not at the first call. */
  open(url: string, options: OpenOptions): Promise<CaseMemoryStore>;
  /** The SQL that `open` would run on an empty database. Connects to nothing. */
  migrationSql?(url: string, options: OpenOptions): Promise<string>;
}

export interface BackendDescriptor extends Readonly<BackendDefinition> {
  readonly spiVersion: number;
}

/** Makes the default export of a backend package. */
export function defineBackend(definition: BackendDefinition): BackendDescriptor {
  return Object.freeze({ ...definition, spiVersion: SPI_VERSION });
}
