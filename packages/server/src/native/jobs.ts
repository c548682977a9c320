import { once } from "node:events";
import { Readable, Transform } from "node:stream";
import { checkHealth, type ExportOptions, exportMemories } from "@casemem/admin";
import { heldTenants } from "@casemem/admin/internal";
import { isMemoryError, type MemoryStore, redactError } from "@casemem/core";
import { giveWay } from "@casemem/core/internal";
import { z } from "zod";
import { ANY_USE, type Key, PERMISSIONS } from "../keys/key.js";
import { type Download, type Method, method } from "./method.js";
import * as requests from "./requests.js";
import * as results from "./results.js";

const { id } = requests;
const EXPORT_TYPES = { jsonl: "application/x-ndjson", csv: "text/csv" };

/** A failure before the first byte is an ordinary error. A later one breaks the reply off, so it never looks whole. */
async function download(
  store: MemoryStore,
  options: Required<Pick<ExportOptions, "format">> & ExportOptions,
): Promise<Download> {
  // A fast client would let the export go from page to page with no pause.
  const output = new Transform({
    transform(chunk, _encoding, done) {
      this.push(chunk);
      void giveWay().then(() => done());
    },
  });
  exportMemories(store, output, { ...options, embeddings: false }).then(
    () => output.end(),
    // Once the reply has begun, whatever serves it prints the error.
    (error) => output.destroy(isMemoryError(error) ? error : redactError(error)),
  );
  const ended = new Promise((resolve) => output.once("close", resolve));
  await once(output, "readable");
  return {
    ended,
    type: `${EXPORT_TYPES[options.format]}; charset=utf-8`,
    body: Readable.toWeb(output) as ReadableStream,
  };
}

/** What the API offers beyond the methods of a store. */
export const JOBS: Record<string, Method> = {
  describe: method({
    summary: "Say what the key allows, and what the store can do",
    needs: ANY_USE,
    request: z.strictObject({}),
    result: z.object({
      key: results.described<Key>({
        id: z.string(),
        name: results.maybeString,
        tenantId: z.string(),
        entityId: results.maybeString,
        domains: results.strings.optional(),
        can: z.array(z.enum(PERMISSIONS)),
        issuedAt: results.time.optional(),
        expiresAt: results.time,
        issuer: results.maybeString,
      }),
      backend: z.string(),
      capabilities: results.strings,
      hasLedger: z.boolean(),
    }),
    run: (_request, { key, store, ledger }) => ({
      key,
      backend: store.backend,
      capabilities: [...store.capabilities],
      hasLedger: ledger !== undefined,
    }),
  }),
  checkHealth: method({
    summary: "List what could lose data, keep erased data or hide a memory from recall",
    needs: ["admin"],
    request: z.strictObject({}),
    result: results.healthReport,
    run: (_request, caller) => checkHealth(caller.storeThatCan("read", "list"), { ledger: caller.ledger }),
  }),
  listHeldTenants: method({
    summary: "List the tenants that have holds, which listTenants leaves out if they have no memories",
    needs: ["admin"],
    request: z.strictObject({}),
    result: results.strings,
    run: (_request, { store, ledger }) => heldTenants(store, ledger),
  }),
  exportMemories: method({
    summary: "Download an entity's memories, expired ones included",
    needs: ["read"],
    request: z.strictObject({
      tenantId: id,
      entityId: id,
      domain: id.optional(),
      format: z.enum(["jsonl", "csv"]).default("jsonl"),
    }),
    result: Object.values(EXPORT_TYPES),
    run: (options, { store }) => download(store, options),
  }),
};
