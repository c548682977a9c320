import type { Proof, ProofEntry } from "./prove.js";
import type { CheckedLedger } from "./records.js";

/** A proof, less what a server keeps from one tenant: the ledger's address, and its count of all tenants' erasures. */
interface ReportedProof extends Omit<Proof, "ledgers" | "entries"> {
  ledgers: (Pick<CheckedLedger, "head"> & Partial<CheckedLedger>)[];
  entries: (Omit<ProofEntry, "ledger"> & Partial<ProofEntry>)[];
}

const RESULTS: Record<Proof["verdict"], string> = {
  erased: "PROVED: erased, recorded and still absent",
  "nothing-found": "NOTHING FOUND: no recorded erasure removed anything under this id",
  "not-proved": "NOT PROVED",
};

const NO_REDACTION = [
  "No redaction is recorded for this entity. Other entities' memories may still mention it.",
];

const DESTROYED = [
  "Destroyed: the key store no longer has it.",
  "Without it, no backup, replica or log of this store gives the entity's own memories, whose text needs no scrub.",
];
const KEYS: Record<Required<Proof>["key"], string[]> = {
  destroyed: DESTROYED,
  replaced: [...DESTROYED, "A new key has been made since, as for a hold. It opens nothing that was erased."],
  kept: ["Not destroyed: the key store still has it."],
};

/** An id or a reference must not add a line to the report, reorder one, or send a terminal a control code. */
const escaped = (text: string): string =>
  text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

function aligned(rows: string[][]): string[] {
  const widthOf = (column: number): number =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  "));
}

const headed = (header: string[], rows: string[][]): string[] =>
  rows.length > 0 ? aligned([header, ...rows]) : [];

function section(title: string, lines: string[]): string[] {
  return [title, ...(lines.length > 0 ? lines : ["None."]).map((line) => `  ${line}`), ""];
}

function resultOf({ outcome, kind, memories = 0 }: ReportedProof["entries"][number]): string {
  const verb = kind === "redact" ? "redacted" : kind === "rectify" ? "rectified" : "erased";
  return {
    done: `${verb} ${memories} ${memories === 1 ? "memory" : "memories"}`,
    unconfirmed: "begun, with no outcome confirmed",
    refused: "refused",
    held: "refused by a legal hold",
  }[outcome];
}

function chainOf({ path = "It", erasures, head }: ReportedProof["ledgers"][number]): string {
  const count = erasures === undefined ? "" : `${erasures} ${erasures === 1 ? "erasure" : "erasures"}, `;
  return `${path} is whole: ${count}head ${head}`;
}

/** The proof as plain text, to print or to file. */
export function proofReport(proof: ReportedProof): string {
  const { verdict, backend, location, entries, ledgers, present, holds, similarIds } = proof;
  const lines = [
    ...section(
      verdict === "erased" ? "Proof of erasure" : "Report on an erasure request",
      aligned([
        ["result", RESULTS[verdict]],
        ["entity", JSON.stringify(proof.entityId)],
        ["tenant", JSON.stringify(proof.tenantId)],
        ["store", location.startsWith(backend) ? location : `${backend} at ${location}`],
        ["checked", proof.at.toISOString()],
      ]),
    ),
    ...(proof.problems.length > 0 ? section("What to do", proof.problems) : []),
    ...(similarIds.length > 0
      ? section(
          "Ids that differ only in case or spaces, and have memories",
          similarIds.map((id) => JSON.stringify(id)),
        )
      : []),
    ...section(
      "Entries in the ledger",
      headed(
        ["ENTRY", "TIME", "KIND", "REFERENCE", "RESULT"],
        entries.map((entry) => [
          ledgers.length === 1 ? String(entry.seq) : `${entry.seq} of ${entry.ledger}`,
          entry.at.toISOString(),
          entry.kind,
          entry.reference ?? "",
          resultOf(entry),
        ]),
      ),
    ),
    ...section("Chain", ledgers.map(chainOf)),
    ...section(
      "Memories in the store now",
      aligned([
        ["the entity's, covered by an entry", String(present.covered)],
        ["the entity's, under a legal hold", String(present.held)],
        ["the entity's, covered by none", String(present.other)],
        ["anyone's, with words to be redacted", String(present.unredacted + present.unredactedHeld)],
      ]),
    ),
    ...(entries.some(({ kind }) => kind === "redact") ? [] : section("Mentions", NO_REDACTION)),
    ...(proof.key ? section("The entity's key", KEYS[proof.key]) : []),
    ...section(
      "Legal holds",
      headed(
        ["PLACED", "DOMAIN", "CASE", "REFERENCE"],
        holds.map(({ createdAt, domain = "all", caseId = "all", reference }) => [
          createdAt.toISOString(),
          domain,
          caseId,
          reference,
        ]),
      ),
    ),
    ...section(
      "Beyond the reach of this proof",
      proof.beyondReach.map((place) => `- ${place}`),
    ),
  ];
  return lines.map((line) => escaped(line).trimEnd()).join("\n");
}
