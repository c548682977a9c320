import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { eraseWithReceipt, openLedger } from "@casemem/admin";
import { decorateStore } from "@casemem/core";
import { openAt } from "./backends.js";
import { childSettings } from "./child.js";

// Erases its people one by one, halts at the fault that it is given, and reports its receipts' heads.

export interface LedgerChildSettings {
  folder: string;
  url: string;
  ledger: Parameters<typeof openLedger>[0];
  people: string[];
  /** At that person: just after the delete, with no outcome written, or inside a file ledger's lock. */
  fault?: { at: string; where: "after the delete" | "inside the lock"; signal: NodeJS.Signals };
}

const { folder, url, people, fault, ...settings } = childSettings<LedgerChildSettings>();
process.chdir(folder);
const [bare, ledger] = [await openAt(url), await openLedger(settings.ledger)];
let current: string | undefined;

function halt(where: string): void {
  if (fault?.where !== where || fault.at !== current) return;
  current = undefined;
  fs.writeSync(1, "halted\n");
  process.kill(process.pid, fault.signal);
}

const { writeFileSync } = fs;
fs.writeFileSync = (...args) => {
  halt("inside the lock");
  writeFileSync(...args);
};
syncBuiltinESMExports();

const store = decorateStore(bare, {
  eraseEntity: (...ids) => bare.eraseEntity(...ids).finally(() => halt("after the delete")),
});
const heads: unknown[] = [];
for (const entityId of people) {
  current = entityId;
  const erasure = { kind: "eraseEntity", tenantId: "acme", entityId } as const;
  heads.push((await eraseWithReceipt(store, erasure, { ledger, reference: "DSR-1" })).ledgerHead);
}
process.send?.(heads);
