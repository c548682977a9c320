import { recordErasures } from "@casemem/admin";
import { Follower } from "@casemem/admin/internal";
import { type CaseMemoryStore, isMemoryError, MemoryError, type MemoryStore } from "@casemem/core";
import { warn } from "@casemem/core/internal";
import { type Context, Hono } from "hono";
import { callerFactory } from "./access/caller.js";
import { FactQueue } from "./facts/queue.js";
import { Body, DEFAULT_BODY_BYTES } from "./http/body.js";
import { failureOf, HttpError } from "./http/failure.js";
import { health } from "./http/health.js";
import { rateLimiter, siteChecker } from "./http/limits.js";
import { type Metrics, metrics, type RequestLog, stackOf } from "./http/observe.js";
import type { Protocol, Route } from "./http/route.js";
import { inspector } from "./inspector/page.js";
import { authenticator } from "./keys/authenticate.js";
import { holderOf } from "./keys/key.js";
import { KeyRefusal } from "./keys/key-refusal.js";
import { mcp } from "./mcp/protocol.js";
import { mem0 } from "./mem0/protocol.js";
import { nativeApi } from "./native/api.js";
import { challengeTo, resourceMetadata } from "./oidc/resource.js";
import { tokenReader } from "./oidc/tokens.js";
import type { ServerOptions } from "./options.js";

export interface MemoryServer {
  fetch(request: Request): Promise<Response>;
  /**
   * Waits for the facts that are still to be drawn. Call it before the store is closed. After `graceMs`, which
   * defaults to 20 seconds, it waits only for the turns that have begun.
   */
  drain(graceMs?: number): Promise<void>;
}

const NO_ROUTE: Route = {
  method: "GET",
  path: "(no route)",
  needs: "nothing",
  handle() {
    const message = "There is no such route, or it takes another method. See /casemem/v1/openapi.json.";
    throw new HttpError(404, "INVALID_INPUT", message);
  },
};

function checkOptions(options: ServerOptions): void {
  for (const name of ["maxBodyBytes", "requestsPerMinute"] as const) {
    const value = options[name];
    if (value !== undefined && !(Number.isSafeInteger(value) && value > 0))
      throw new MemoryError("BAD_CONFIG", `${name} must be a whole number above 0.`);
  }
}

function factQueue(store: MemoryStore, options: ServerOptions, meters: Metrics): FactQueue | undefined {
  if (!options.extract) return undefined;
  if (!(store.capabilities.has("scan") && store.capabilities.has("history")))
    throw new MemoryError(
      "BAD_CONFIG",
      `The ${store.backend} backend cannot tie a fact to its message, so the server cannot use an extractor with it.`,
    );
  const { onExtraction = ({ errors }) => errors.forEach((error) => void warn({}, error)) } = options;
  const count = meters.countExtractions(() => queue.waiting);
  const queue: FactQueue = new FactQueue(options.extract, (log) => {
    count(log);
    onExtraction(log);
  });
  return queue;
}

/** The server, and its route table for the tests that walk it. */
export function buildServer(store: MemoryStore, options: ServerOptions): MemoryServer & { routes: Route[] } {
  checkOptions(options);
  const { ledger, secret, oidc } = options;
  const readToken = oidc && tokenReader(oidc);
  const follower = ledger && Follower.of(store, ledger);
  const meters = metrics();
  const facts = factQueue(store, options, meters);
  const protocols: Protocol[] = [
    inspector,
    health(ledger ? recordErasures(store, { ledger }) : store),
    meters.protocol,
    ...(oidc ? [resourceMetadata(oidc)] : []),
    nativeApi(),
    mcp(),
    mem0(),
  ];

  const addresses = [ledger?.path ?? "", store.location].filter(Boolean);
  const checkSite = siteChecker(options.allowedHosts);
  const authenticate = authenticator(store, { secret, readToken }, callerFactory(store, options, facts));
  const checkRate = rateLimiter(options.requestsPerMinute);

  async function admit(c: Context, route: Route, log: RequestLog): Promise<Response> {
    checkSite(c);
    if (route.needs === "nothing") return route.handle(c);
    // Where a restore has undone a revocation, no key can be trusted. Otherwise the checks of the ledger stay open.
    await follower?.admit("keys");
    const checkKey = () => authenticate((name) => c.req.header(name));
    const caller = await checkKey();
    log.keyId = caller.key.id;
    await checkRate(holderOf(caller.key));
    caller.rights.need(...route.needs);
    const maxBytes = options.maxBodyBytes ?? route.maxBodyBytes ?? DEFAULT_BODY_BYTES;
    const body = new Body(c, { maxBytes, share: caller.share, checkKeyAgain: checkKey });
    try {
      return await route.handle(c, caller);
    } finally {
      body.release();
    }
  }

  /** Every request of every protocol passes here. */
  async function serve(c: Context, route: Route, errorBody?: Protocol["errorBody"]): Promise<Response> {
    const started = performance.now();
    const log: RequestLog = { method: c.req.method, route: route.path, status: 0, ms: 0 };
    c.header("Cache-Control", "no-store");
    c.header("X-Content-Type-Options", "nosniff");
    const response = await admit(c, route, log).catch((error: unknown) => {
      const failure = failureOf(error, addresses);
      const { status, code, message, held, headers } = failure;
      log.code = code;
      if (error instanceof KeyRefusal) log.keyId = error.keyId;
      if (status >= 500) log.stack = stackOf((isMemoryError(error) && error.cause) || error);
      const challenge = oidc && challengeTo(error, c, route, oidc);
      return c.json(errorBody?.(failure) ?? { code, message, held }, status, { ...headers, ...challenge });
    });
    log.status = response.status;
    log.ms = Math.round((performance.now() - started) * 100) / 100;
    meters.record(log);
    options.onRequest?.(log);
    return response;
  }

  const app = new Hono();
  for (const { routes, errorBody } of protocols)
    for (const route of routes) app.on(route.method, route.path, (c) => serve(c, route, errorBody));
  app.notFound((c) => serve(c, NO_ROUTE));
  return {
    fetch: async (request) => app.fetch(request),
    drain: async (graceMs = 20_000) => facts?.drain(graceMs),
    routes: protocols.flatMap(({ routes }) => routes),
  };
}

/**
 * Serves the store to those who hold a key. Each call runs as its key's tenant, so the store needs no principal.
 * It keeps no state that a replica would miss, and it does not close the store.
 */
export function memoryServer(store: CaseMemoryStore, options: ServerOptions): MemoryServer {
  const { fetch, drain } = buildServer(store, options);
  return { fetch, drain };
}
