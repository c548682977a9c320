import { once } from "node:events";
import { isIP } from "node:net";
import { MemoryError } from "@casemem/core";
import { memoryServer, type OidcOptions } from "@casemem/server";
import { listen, runRetention } from "@casemem/server/internal";
import { embedderOptions } from "../embedder.js";
import { extractorOf } from "../extractor.js";
import { type GlobalFlags, type LedgerFlags, UsageError } from "../flags.js";
import { accessFile, log, logAccess } from "../log.js";
import { serverSecret } from "../secret.js";
import { ledgerToWrite } from "../settings.js";
import { nameOf, withStore } from "../stores.js";
import { note, print, warn } from "../terminal.js";
import { tracingFromSettings } from "../tracing/settings.js";

interface ServeFlags extends GlobalFlags, LedgerFlags {
  host?: string;
  port?: number;
  allowHost?: string[];
  maxBody?: number;
  rateLimit?: number;
  purgeEvery?: number;
  purgeOlderThan?: number;
  language?: string;
  acceptResidue?: boolean;
  keepSecrets?: boolean;
  extractor?: string;
  oidcIssuer?: string;
  oidcAudience?: string;
  oidcTenant?: string;
  tenantClaim?: string;
  entityClaim?: string;
}

const SIGNALS = ["SIGINT", "SIGTERM"] as const;
/** After a signal, requests and then facts share this time. Kubernetes kills a process after 30 seconds. */
const GRACE_MS = 20_000;

function isLoopback(host: string): boolean {
  return host === "localhost" || host === "::1" || (isIP(host) === 4 && host.startsWith("127."));
}

/** A second signal finds no listener, and ends the process at once. */
function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  function stop(signal: string): void {
    // Not at once: the lock of a ledger file has a listener too, which ends the process if it finds itself alone.
    setImmediate(() => {
      for (const each of SIGNALS) process.off(each, stop);
    });
    log("stopping", { signal });
    stopping.abort();
  }
  for (const each of SIGNALS) process.on(each, stop);
  return stopping.signal;
}

function firstKeyAdvice(): string {
  const { npm_lifecycle_event: script, npm_package_name: name } = process.env;
  const command = script === "start" && name === "casemem" ? "npm start --" : "casemem";
  return `Every request needs a key. To make one: ${command} keys create --tenant acme --can read,write`;
}

function oidcOptions(flags: ServeFlags): OidcOptions | undefined {
  const {
    oidcIssuer: issuer,
    oidcAudience: audience,
    oidcTenant: tenantId,
    tenantClaim,
    entityClaim,
  } = flags;
  if (issuer && audience) return { issuer, audience, tenantId, tenantClaim, entityClaim };
  if (issuer ?? audience ?? tenantId ?? tenantClaim ?? entityClaim)
    throw new UsageError("To accept an issuer's tokens, give both --oidc-issuer and --oidc-audience.");
  return undefined;
}

export async function serve(flags: ServeFlags): Promise<void> {
  const { host = "127.0.0.1", port = 7433, language, acceptResidue } = flags;
  const { purgeEvery: everyMs, purgeOlderThan: olderThanMs } = flags;
  if (olderThanMs && !everyMs) throw new UsageError("--purge-older-than needs --purge-every.");
  const oidc = oidcOptions(flags);
  const outOfTime = new AbortController();
  const extract = extractorOf(flags.extractor, outOfTime.signal);
  const secret = serverSecret();
  // The server logs each call as its key made it, so the store under it logs nothing.
  const options = { onAccess: undefined, language, acceptResidue, ...(await embedderOptions(flags)) };
  await withStore(flags, "write", options, async (store) => {
    if (everyMs && !store.capabilities.has("purge"))
      throw new MemoryError("UNSUPPORTED", `${nameOf(store)} cannot purge. Leave out --purge-every.`);
    const ledger = await ledgerToWrite(store, flags);
    const tracing = await tracingFromSettings();
    const server = memoryServer(tracing?.store(store) ?? store, {
      secret,
      oidc,
      extract,
      ledger,
      language,
      allowedHosts: flags.allowHost ?? (isLoopback(host) ? [] : undefined),
      maskSecrets: !flags.keepSecrets,
      maxBodyBytes: flags.maxBody,
      requestsPerMinute: flags.rateLimit,
      onAccess: accessFile() ?? logAccess,
      onExtraction: (extraction) => log("extraction", extraction),
      onRequest(request) {
        tracing?.describe(request);
        log("request", request);
      },
    });
    const { url, close } = await listen(
      { fetch: tracing?.requests(server.fetch) ?? server.fetch },
      host,
      port,
    );
    const signal = stopSignal();
    print(`Listening on ${url}`);
    note(`Serving ${nameOf(store)}. The inspector is at ${url}/`);
    note(firstKeyAdvice());
    if (oidc && !oidc.tenantClaim)
      note(`Every token of the issuer is for the tenant ${JSON.stringify(oidc.tenantId ?? oidc.issuer)}.`);
    if (!isLoopback(host)) warn("Keys and memories travel in plain text. Put TLS in front of this server.");
    const onRound = (report: object): void => log("purge", report);
    async function finish(): Promise<void> {
      const deadline = Date.now() + GRACE_MS;
      await close(GRACE_MS);
      const leftMs = Math.max(0, deadline - Date.now());
      const drained = server.drain(leftMs);
      const cutOff = setTimeout(() => outOfTime.abort(), leftMs);
      await drained;
      clearTimeout(cutOff);
    }
    await Promise.all([
      once(signal, "abort").then(finish),
      everyMs && runRetention(store, { everyMs, olderThanMs, ledger, signal, onRound }),
    ]);
    await tracing?.stop();
  });
}
