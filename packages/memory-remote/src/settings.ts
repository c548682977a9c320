import { DEFAULT_TIMEOUT_MS, MemoryError, type StorageOptions, type StoreOptions } from "@casemem/core";
import { checkStoreOptions, requireOption, warn } from "@casemem/core/internal";

export interface RemoteStoreOptions extends StoreOptions {
  /** The server, such as `https://memory.example.com` or `casemem+http://localhost:7433`. It may have a path. */
  url: string;
  /** Defaults to `CASEMEM_REMOTE_API_KEY`. */
  apiKey?: string;
}

export interface Settings {
  /** Without a trailing slash. */
  baseUrl: string;
  location: string;
  apiKey: string;
  timeoutMs: number;
}

const THE_SERVERS_OWN = ["embedder", "language", "ranking"] as const;

/** No message repeats the address or the key. */
export function checkSettings(options: RemoteStoreOptions & StorageOptions): Settings {
  checkStoreOptions(options, ["url", "apiKey"]);
  const address = String(options.url).replace(/^casemem\+/i, "");
  requireOption(
    /^https?:\/\/[^/]/i.test(address) && URL.canParse(address),
    "url",
    "like casemem+https://HOST",
  );
  const { origin, pathname, username, password, search, hash } = new URL(address);
  if (username || password || search || hash) {
    throw new MemoryError(
      "BAD_CONFIG",
      "A casemem URL takes no credentials and no parameters. Give the key as apiKey or CASEMEM_REMOTE_API_KEY.",
    );
  }
  const apiKey = options.apiKey ?? process.env.CASEMEM_REMOTE_API_KEY;
  // Checked here, because fetch quotes a bad header in its error.
  requireOption(
    typeof apiKey === "string" && /^[!-~]+$/.test(apiKey),
    "apiKey (or CASEMEM_REMOTE_API_KEY)",
    "a key from `casemem keys create`",
  );
  for (const name of THE_SERVERS_OWN)
    if (options[name] !== undefined) warn(options, `The option ${name} is ignored: set it on the server.`);
  const baseUrl = origin + pathname.replace(/\/+$/, "");
  const timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  return { baseUrl, location: `casemem+${baseUrl}`, apiKey: apiKey as string, timeoutMs };
}
