import {
  type CheckedLedger,
  copyLedger,
  type Ledger,
  type ReplayReport,
  replayLedger,
  type Survivor,
  type UndoneSafeguard,
  verifyLedger,
} from "@casemem/admin";
import { runErasing } from "../erasing.js";
import type { ErasingFlags, GlobalFlags, LedgerFlags } from "../flags.js";
import { existingLedgers, ledgerAt } from "../settings.js";
import { ADMIN, nameOf, withStore } from "../stores.js";
import { counted, fail, jobOutput, memoriesCounted, printResult, table } from "../terminal.js";

interface ReplayFlags extends Omit<ErasingFlags, "ledger"> {
  ledger?: string[];
  head?: string[];
  tenant?: string[];
}

type Found = Pick<ReplayReport, "survivors" | "rectified" | "unredacted" | "held" | "safeguards">;

function total(survivors: Survivor[]): number {
  return survivors.reduce((sum, { memories }) => sum + memories, 0);
}

function survivorLines(survivors: (Survivor & { reference?: string })[], title?: string): string[] {
  if (survivors.length === 0) return [];
  const rows = survivors.map(({ tenantId, entityId, memories, reference = "" }) => [
    tenantId,
    entityId,
    String(memories),
    reference,
  ]);
  return [
    ...(title ? [`${title}: ${memoriesCounted(total(survivors))}.`] : []),
    ...table([["TENANT", "ENTITY", "MEMORIES", survivors[0]?.reference ? "HOLD" : ""], ...rows]),
  ];
}

const SAFEGUARDS: Record<UndoneSafeguard["kind"], string> = {
  hold: "place a hold",
  release: "release a hold",
  revoke: "revoke some of the server's keys",
};

const titled = (title: string, rows: string[][]): string[] =>
  rows.length > 1 ? [title, ...table(rows)] : [];

function foundLines(
  { survivors, rectified, unredacted, held, safeguards }: Found,
  wordsTitle: string,
  safeguardsTitle = "Undone in the store. A replay does each again:",
): string[] {
  return [
    ...survivorLines(survivors),
    ...titled(
      "Of those, these were rectified or drawn from one that was. Store each correction again after the replay.",
      [
        ["TENANT", "ENTITY", "MEMORY"],
        ...rectified.map(({ tenantId, entityId, memoryId }) => [tenantId, entityId, memoryId]),
      ],
    ),
    ...survivorLines(unredacted, wordsTitle),
    ...survivorLines(held, "Kept under a legal hold"),
    ...titled(safeguardsTitle, [
      ["CHANGE", "TENANT", "ENTITY", "REFERENCE"],
      ...safeguards.map(({ kind, tenantId = "", entityId = "", reference = "" }) => [
        SAFEGUARDS[kind],
        tenantId,
        entityId,
        reference,
      ]),
    ]),
  ];
}

function chainLine({ path, erasures, head }: CheckedLedger, _index: number, all: CheckedLedger[]): string {
  const name = all.length === 1 ? "The ledger's chain" : `The chain of ${path}`;
  return `${name} is whole: ${counted(erasures, "erasure")}, head ${head}`;
}

export async function verify(flags: ReplayFlags): Promise<void> {
  const ledgers = await existingLedgers(flags);
  await withStore(flags, "read", { principal: ADMIN }, async (store) => {
    const report = await verifyLedger(store, ledgers, {
      ...jobOutput,
      head: flags.head,
      tenantIds: flags.tenant,
    });
    const survivors = total(report.survivors);
    printResult(flags, { ...report, backend: store.backend, location: store.location }, [
      ...report.ledgers.map(chainLine),
      `Survivors in ${nameOf(store)}: ${survivors === 0 ? "none" : memoriesCounted(survivors)}.`,
      ...foundLines(report, "With redacted words again"),
    ]);
    const back = survivors > 0 ? "Erased memories" : report.unredacted.length > 0 && "Redacted words";
    const problem = back ? `${back} are in the store` : "Holds or revoked keys have been undone";
    if (back || report.safeguards.length > 0) fail(`${problem}. Run \`casemem ledger replay\`.`);
    else if (!report.ok) fail("The ledger has lost its last entries. `casemem doctor` says what to do.");
  });
}

export async function replay(flags: ReplayFlags): Promise<void> {
  const ledgers = await existingLedgers(flags);
  const options = { ...jobOutput, head: flags.head, tenantIds: flags.tenant };
  await runErasing(
    { ...flags, ledger: flags.ledger?.[0] },
    {
      subject: "entities that the ledger names",
      readsLedger: true,
      async dryRun(store) {
        const {
          ok: _ok,
          head: _head,
          ledgers: _ledgers,
          ...found
        } = await verifyLedger(store, ledgers, options);
        const { unredacted } = found;
        const result = { erased: total(found.survivors), ...found };
        const besides = unredacted.length > 0 ? `redact ${memoriesCounted(total(unredacted))}` : undefined;
        return { result, details: foundLines(result, "Would redact again"), besides };
      },
      async run(store, { reference }) {
        const report = await replayLedger(store, ledgers, { ...options, reference });
        return {
          result: { erased: report.receipt.erased, ...report },
          details: foundLines(report, "Redacted again", "Done again:"),
        };
      },
    },
  );
}

export async function copy(flags: GlobalFlags & LedgerFlags & { to: string }): Promise<void> {
  const [from] = await existingLedgers({ ledger: flags.ledger === undefined ? undefined : [flags.ledger] });
  const result = await copyLedger(from as Ledger, ledgerAt(flags.to, "--to"), jobOutput);
  printResult(flags, result, [
    `Copied ${counted(result.copied, "line")} to ${result.path}, up to the head ${result.head}`,
    result.moved
      ? "The old ledger now refuses entries. Point CASEMEM_LEDGER at the new one in every process."
      : "That is a backup. The ledger itself stays in use.",
  ]);
}
