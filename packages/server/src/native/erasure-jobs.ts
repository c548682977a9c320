import {
  countErasure,
  findMentions,
  type Ledger,
  type Proof,
  type ProofEntry,
  proofReport,
  proveErasure,
  type RectifyReport,
  type RedactedRow,
  type RedactReport,
  rectifyMemory,
  redactMentions,
  type UndoneSafeguard,
  type VerifyReport,
  verifyLedger,
} from "@casemem/admin";
import { Follower, LACKING_HEAD } from "@casemem/admin/internal";
import { isMemoryError, LIMITS, MemoryError, type MemoryStore } from "@casemem/core";
import { z } from "zod";
import type { Caller } from "../access/caller.js";
import type { Reach } from "../access/rights.js";
import { type Method, method } from "./method.js";
import { attributes, erasure, id } from "./requests.js";
import { count, described, hold, maybeString, memory, receipt, strings, time } from "./results.js";

const mentioning = { tenantId: id, terms: z.array(id).min(1).max(100), except: id.optional() };
const survivor = z.object({ tenantId: z.string(), entityId: z.string(), memories: count });

/**
 * A check of the ledger reads the whole tenant, text included, and reports only counts. All tenants share the
 * ledger, so a reply leaves out its address and its count of erasures.
 */
async function checking<Report>(
  { rights, ledger, storeToCheck }: Caller,
  reach: Reach,
  check: (store: MemoryStore, ledger: Ledger) => Promise<Report>,
): Promise<Report> {
  rights.place(reach);
  if (!ledger)
    throw new MemoryError(
      "UNSUPPORTED",
      "The server keeps no ledger. Start it with --ledger or CASEMEM_LEDGER.",
    );
  return check(storeToCheck(), ledger).catch((error) => {
    if (!isMemoryError(error) || error.cause !== LACKING_HEAD) throw error;
    throw new MemoryError(
      "CONFLICT",
      "The ledger lacks that head. If it is from a receipt of this server's, the ledger has been truncated or replaced.",
    );
  });
}

/** The steps of an erasure request, from its dry run to its proof. */
export const ERASURE_JOBS: Record<string, Method> = {
  countErasure: method({
    summary: "Count what an erasure or a purge would remove",
    needs: ["forget", "erase"],
    request: erasure,
    result: count,
    run(request, caller) {
      caller.rights.erasure(request);
      return countErasure(caller.storeThatCan("list"), request).catch((error) =>
        caller.rights.rethrow(error),
      );
    },
  }),
  eraseWithReceipt: method({
    summary: "Make an erasure of any kind under a reference, and give its receipt",
    needs: ["forget", "erase"],
    request: z.strictObject({ erasure, reference: id.optional() }),
    result: z.object({ erased: count, receipt: receipt.optional() }),
    run: (request, caller) => caller.erase(request.erasure, request.reference),
  }),
  findMentions: method({
    summary: "Find the memories that have any of the terms. A key for several entities also needs list",
    needs: ["read"],
    request: z.strictObject(mentioning),
    result: z.array(
      z.intersection(memory, z.object({ spans: z.array(z.array(count)), inIds: strings.optional() })),
    ),
    run: (request, { store }, { signal }) =>
      findMentions(store, { ...request, signal, maxBytes: LIMITS.replyBytes }),
  }),
  redactMentions: method({
    summary: "Replace the terms with [redacted]. It takes a key for the whole tenant, with read and list too",
    needs: ["write"],
    request: z.strictObject({
      ...mentioning,
      only: z
        .array(z.strictObject({ entityId: id, memoryId: id }))
        .max(LIMITS.batchInputs)
        .optional(),
      dryRun: z.boolean().optional(),
      reference: id.optional(),
    }),
    result: described<RedactReport>({
      redacted: count,
      rows: z.array(
        described<RedactedRow>({
          entityId: z.string(),
          memoryId: z.string(),
          status: z.enum(["redacted", "held", "gone", "failed", "in-id"]),
          inIds: strings.optional(),
          text: maybeString,
          attributes: z.record(z.string(), z.unknown()).optional(),
          reason: maybeString,
        }),
      ),
      receipt: receipt.optional(),
    }),
    run(request, { store, rights, ledger }, { signal }) {
      rights.need("read");
      rights.need("list");
      rights.place({ tenantId: request.tenantId });
      return redactMentions(store, { ...request, ledger, signal, maxBytes: LIMITS.replyBytes });
    },
  }),
  rectifyMemory: method({
    summary: "Replace a memory's wrong text for good, and give a receipt. The key also needs read",
    needs: ["write"],
    request: z.strictObject({
      tenantId: id,
      entityId: id,
      memoryId: id,
      text: z.string(),
      ifUnchanged: z.strictObject({ text: z.string(), attributes }).optional(),
      reference: id.optional(),
    }),
    result: described<RectifyReport>({ memory, drawn: strings, receipt }),
    run(request, { store, rights, ledger }) {
      rights.need("read");
      return rectifyMemory(store, { ...request, ledger });
    },
  }),
  proveErasure: method({
    summary: "Show that an entity's erasure is recorded, and that nothing of it is back",
    needs: ["erase", "list"],
    request: z.strictObject({ tenantId: id, entityId: id, head: id.optional() }),
    result: described<Omit<Proof, "ledgers"> & { head: string; report: string }>({
      verdict: z.enum(["erased", "nothing-found", "not-proved"]),
      ok: z.boolean(),
      problems: strings,
      similarIds: strings,
      report: z.string().describe("The proof as plain text, as casemem prove prints it."),
      tenantId: z.string(),
      entityId: z.string(),
      at: time,
      backend: z.string(),
      location: z.string(),
      head: z.string(),
      entries: z.array(
        described<Omit<ProofEntry, "ledger">>({
          seq: count,
          at: time,
          kind: z.string(),
          reference: maybeString,
          whole: z.boolean(),
          outcome: z.enum(["done", "unconfirmed", "refused", "held"]),
          memories: count.optional(),
        }),
      ),
      present: described<Proof["present"]>({
        covered: count,
        held: count,
        other: count,
        unredacted: count,
        unredactedHeld: count,
      }),
      holds: z.array(hold),
      key: z.enum(["destroyed", "replaced", "kept"]).optional(),
      beyondReach: strings,
    }),
    async run(request, caller, { signal }) {
      const { ledgers, entries, ...proof } = await checking(caller, request, (store, ledger) =>
        proveErasure(store, ledger, { ...request, signal }).then((made) => caller.rights.shownProof(made)),
      );
      const shown = { ...proof, entries: entries.map(({ ledger: _, ...entry }) => entry) };
      const report = proofReport({ ...shown, ledgers: ledgers.map(({ head }) => ({ head })) });
      return { ...shown, head: ledgers[0]?.head, report };
    },
  }),
  verifyLedger: method({
    summary:
      "Check the ledger's chain, and find what is back in a tenant. An admin key may leave the tenant out, to check all",
    needs: ["list"],
    request: z.strictObject({ tenantId: id.optional(), head: id.optional() }),
    result: described<Omit<VerifyReport, "erasures" | "ledgers"> & { standing: unknown }>({
      ok: z.boolean(),
      head: z.string(),
      survivors: z.array(survivor),
      rectified: z.array(z.object({ tenantId: z.string(), entityId: z.string(), memoryId: z.string() })),
      unredacted: z.array(survivor),
      held: z.array(survivor.extend({ reference: z.string() })),
      safeguards: z.array(
        described<UndoneSafeguard>({
          kind: z.enum(["hold", "release", "revoke"]),
          tenantId: maybeString,
          entityId: maybeString,
          reference: maybeString,
        }),
      ),
      standing: z
        .object({
          isRestored: z.boolean().describe("A restore has undone something, in any tenant."),
          lacksEntries: z.boolean().describe("The store has followed the ledger further than it now goes."),
        })
        .optional()
        .describe("Absent where the store does not note how far it has followed its ledger."),
    }),
    async run({ tenantId, ...sought }, caller, { signal }) {
      if (tenantId === undefined) caller.rights.need("admin");
      const options = { ...sought, tenantIds: tenantId === undefined ? undefined : [tenantId], signal };
      const reach = { tenantId: tenantId ?? caller.key.tenantId };
      return checking(caller, reach, async (store, ledger) => {
        // The store's mark is read before the ledger's head, so that an erasure in between cannot put it ahead.
        const look = await Follower.of(store, ledger)?.look();
        const {
          erasures: _erasures,
          ledgers: _ledgers,
          ...report
        } = await verifyLedger(store, ledger, options);
        const standing = look && {
          isRestored: look.unmet.length > 0,
          lacksEntries: look.mark > Number.parseInt(report.head, 10),
        };
        return { ...report, standing };
      });
    },
  }),
};
