import { MemoryError } from "../spi/errors.js";
import { DEFAULT_TIMEOUT_MS, type StoreOptions } from "../spi/options.js";
import { checkDelayOption, checkStoreOptions, requireOption } from "../validate/options.js";

/** What every service backend takes. */
export interface ServiceOptions extends StoreOptions {
  /** The server, such as `http://localhost:8000` or `mem0+http://localhost:8000`. There is no default. */
  url: string;
  /** Defaults to `CASEMEM_<NAME>_API_KEY`. */
  apiKey?: string;
  /** Starts every id on the server, so that applications can share one. Defaults to `"casemem"`. */
  namespace?: string;
  /** How long to wait for background work. Defaults to three times `timeoutMs`, and on Honcho to a minute or more. */
  settleMs?: number;
}

export interface ServiceSettings {
  name: string;
  /** Without a trailing slash. */
  baseUrl: string;
  location: string;
  apiKey: string | undefined;
  namespace: string;
  timeoutMs: number;
  settleMs: number;
  parameters: URLSearchParams;
}

export const SERVICE_OPTIONS: readonly string[] = ["apiKey", "namespace", "settleMs"];

export function keyVariable(name: string): string {
  return `CASEMEM_${name.toUpperCase()}_API_KEY`;
}

/** Checks options and URL, where `namespace` and `ownParameters` may stand. No message repeats the URL. */
export function serviceSettings(
  name: string,
  options: ServiceOptions,
  ownParameters: string[] = [],
): ServiceSettings {
  checkStoreOptions(options, ["url", ...SERVICE_OPTIONS, ...ownParameters]);
  checkDelayOption(options.settleMs, "settleMs");
  const address = String(options.url).replace(new RegExp(`^${name}\\+`, "i"), "");
  requireOption(
    /^https?:\/\/[^/]/i.test(address) && URL.canParse(address),
    "url",
    `like ${name}+http://HOST:PORT`,
  );
  const url = new URL(address);
  if (url.username || url.password) {
    throw new MemoryError(
      "BAD_CONFIG",
      `Take the credentials out of the URL, and set apiKey or ${keyVariable(name)}.`,
    );
  }
  const known = ["namespace", ...ownParameters];
  const given = [...url.searchParams.keys()];
  if (url.hash || given.some((key, i) => !known.includes(key) || given.indexOf(key) < i)) {
    throw new MemoryError(
      "BAD_CONFIG",
      `A ${name} URL takes only these parameters, once each: ${known.join(", ")}.`,
    );
  }

  const namespace = options.namespace ?? url.searchParams.get("namespace") ?? "casemem";
  requireOption(
    typeof namespace === "string" && /^[\w-]{1,32}$/.test(namespace),
    "namespace",
    "1 to 32 of A-Z, a-z, 0-9, _ and -",
  );
  const apiKey = options.apiKey ?? (process.env[keyVariable(name)] || undefined);
  // Checked here, because fetch quotes a bad header in its error.
  requireOption(
    apiKey === undefined || (typeof apiKey === "string" && /^[!-~]+$/.test(apiKey)),
    `apiKey (or ${keyVariable(name)})`,
    "printable ASCII without spaces",
  );
  const baseUrl = url.origin + url.pathname.replace(/\/+$/, "");
  const timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  return {
    name,
    baseUrl,
    location: `${name}+${baseUrl}${namespace === "casemem" ? "" : `?namespace=${namespace}`}`,
    apiKey,
    namespace,
    timeoutMs,
    settleMs: options.settleMs ?? 3 * timeoutMs,
    parameters: url.searchParams,
  };
}
