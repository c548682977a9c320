import type { Ledger } from "@casemem/admin";
import type { Extractor } from "@casemem/agents";
import type { AccessLog } from "./access/log.js";
import type { ExtractionLog } from "./facts/queue.js";
import type { RequestLog } from "./http/observe.js";
import type { OidcOptions } from "./oidc/tokens.js";

export interface ServerOptions {
  /** What keys are signed with. Every replica needs the same one. */
  secret: string;
  /** Accepts this issuer's access tokens, beside the keys. */
  oidc?: OidcOptions;
  /** Records every erasure and hold under the name of its key. After a restore, no memory is served until a replay. */
  ledger?: Ledger;
  /** The store's `language`, so that `explainRecall` reads a question as the store does. */
  language?: string;
  /** The names that it answers to, beside `localhost` and IP addresses. Without them, any name. */
  allowedHosts?: readonly string[];
  /** Defaults to 8 MiB, and to 96 MiB for `storeAll`. */
  maxBodyBytes?: number;
  /** For each key, on each replica. Defaults to 60,000. */
  requestsPerMinute?: number;
  /** With `false`, credentials and card numbers in a conversation are saved as given. Defaults to `true`. */
  maskSecrets?: boolean;
  /** Draws facts from what `save` and Mem0's `add` store, after their reply. See `modelExtractor`. */
  extract?: Extractor;
  /** Hears what became of each turn's facts. Without it, a failure is a warning of the process. */
  onExtraction?: (log: ExtractionLog) => void;
  /** Hears whose memories each call returned or changed, through any protocol. */
  onAccess?: (log: AccessLog) => void;
  onRequest?: (log: RequestLog) => void;
}
