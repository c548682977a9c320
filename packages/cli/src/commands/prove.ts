import { type Proof, type ProofEntry, proveErasure } from "@casemem/admin";
import type { GlobalFlags } from "../flags.js";
import { existingLedgers } from "../settings.js";
import { nameOf, withStore } from "../stores.js";
import { counted, fail, jobOutput, memoriesCounted, note, printResult, table } from "../terminal.js";

interface ProveFlags extends GlobalFlags {
  tenant: string;
  ledger?: string[];
  head?: string[];
}

const FOUND_NOTHING = "No erasure found a memory under this id. Check that it is the right one.";

const foundNothing = ({ ok, entries }: Proof): boolean =>
  ok && entries.every(({ kind, memories }) => kind === "redact" || memories === 0);

function resultOf({ outcome, kind, memories = 0 }: ProofEntry): string {
  return {
    done: `${kind === "redact" ? "redacted" : "erased"} ${memoriesCounted(memories)}`,
    unconfirmed: "begun, with no outcome confirmed",
    refused: "refused",
    held: "refused by a legal hold",
  }[outcome];
}

function section(title: string, lines: string[]): string[] {
  return ["", title, ...(lines.length > 0 ? lines : ["None."]).map((line) => `  ${line}`)];
}

const headed = (header: string[], rows: string[][]): string[] =>
  rows.length > 0 ? table([header, ...rows]) : [];

function proofLines(proof: Proof): string[] {
  const { entries, ledgers, present, holds } = proof;
  const numberOf = ({ ledger, seq }: ProofEntry): string =>
    ledgers.length === 1 ? String(seq) : `${seq} of ${ledger}`;
  return [
    "Proof of erasure",
    ...table([
      ["  result", proof.ok ? "PROVED: erased, recorded and still absent" : "NOT PROVED"],
      ["  entity", proof.entityId],
      ["  tenant", proof.tenantId],
      ["  store", nameOf(proof)],
      ["  checked", proof.at.toISOString()],
    ]),
    ...(foundNothing(proof) ? section("Caution", [FOUND_NOTHING]) : []),
    ...(proof.ok ? [] : section("Why not", proof.problems)),
    ...section(
      "Entries in the ledger",
      headed(
        ["ENTRY", "TIME", "KIND", "REFERENCE", "RESULT"],
        entries.map((entry) => [
          numberOf(entry),
          entry.at.toISOString(),
          entry.kind,
          entry.reference ?? "",
          resultOf(entry),
        ]),
      ),
    ),
    ...section(
      "Chain",
      ledgers.map(
        ({ path, erasures, head }) => `${path} is whole: ${counted(erasures, "erasure")}, head ${head}`,
      ),
    ),
    ...section(
      "Memories in the store now",
      table([
        ["the entity's, covered by an entry", String(present.covered)],
        ["the entity's, under a legal hold", String(present.held)],
        ["the entity's, covered by none", String(present.other)],
        ["anyone's, with redacted words again", String(present.unredacted + present.unredactedHeld)],
      ]),
    ),
    ...section(
      "Legal holds",
      headed(
        ["PLACED", "DOMAIN", "CASE", "REFERENCE"],
        holds.map((hold) => [
          hold.createdAt.toISOString(),
          hold.domain ?? "all",
          hold.caseId ?? "all",
          hold.reference,
        ]),
      ),
    ),
    ...section(
      "Beyond the reach of this proof",
      proof.beyondReach.map((place) => `- ${place}`),
    ),
  ];
}

export async function prove(flags: ProveFlags, entityId: string): Promise<void> {
  const { tenant: tenantId, head } = flags;
  const ledgers = await existingLedgers(flags);
  const proof = await withStore(flags, "read", { principal: { tenantId } }, (store) =>
    proveErasure(store, ledgers, { ...jobOutput, tenantId, entityId, head }),
  );
  printResult(flags, proof, proofLines(proof));
  if (!proof.ok) return fail(`Not proved. ${proof.problems[0]}`);
  if (foundNothing(proof)) note(`note: ${FOUND_NOTHING}`);
}
