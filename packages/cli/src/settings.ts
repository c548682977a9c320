import { existsSync, statSync } from "node:fs";
import { userInfo } from "node:os";
import { type Ledger, openLedger, parseInstant } from "@casemem/admin";
import { MemoryError } from "@casemem/core";
import { type LedgerFlags, refuseAddress, UsageError } from "./flags.js";
import { note, warn } from "./terminal.js";

const SHORT_KEY = 16;

export function timeFlag(flag: string, value: string | undefined): Date | undefined {
  const time = value === undefined ? undefined : parseInstant(value);
  if (value === undefined || time !== undefined) return time;
  throw new UsageError(
    `${flag} must be an ISO 8601 date, or a time with its offset, such as 2025-03-01T09:30:00Z.`,
  );
}

export function actorOf(flags: { actor?: string }): string {
  try {
    return flags.actor ?? (process.env.CASEMEM_ACTOR || userInfo().username);
  } catch {
    // Containers often run under a user id that has no name.
    return `uid ${process.getuid?.()}`;
  }
}

/** The ledger's path and key, if one is configured. */
export function ledgerSettings(flags: LedgerFlags): { path: string; key: string } | undefined {
  const path = flags.ledger ?? process.env.CASEMEM_LEDGER;
  if (path === undefined) return undefined;
  if (path.trim() === "")
    throw new MemoryError("BAD_CONFIG", "CASEMEM_LEDGER is empty. Give it a path, or unset it.");
  refuseAddress(flags.ledger === undefined ? "CASEMEM_LEDGER" : "--ledger", path);
  const key = process.env.CASEMEM_LEDGER_KEY;
  if (!key?.trim()) {
    throw new MemoryError(
      "BAD_CONFIG",
      "A ledger needs its key in CASEMEM_LEDGER_KEY. For a new ledger, make one with `openssl rand -base64 32` and keep it safe.",
    );
  }
  return { path, key };
}

/** An emptied file starts a new chain, just as a missing one does. */
function isUnstarted(path: string): boolean {
  return !existsSync(path) || statSync(path).size === 0;
}

/** Rejects if the ledger is there and would refuse an erasure, as on a wrong key. Creates nothing. */
export async function checkLedger(flags: LedgerFlags): Promise<void> {
  const settings = ledgerSettings(flags);
  if (settings && !isUnstarted(settings.path)) await openLedger({ ...settings, create: false });
}

/** The ledger to record erasures in, created if need be. */
export async function ledgerToWrite(flags: LedgerFlags): Promise<Ledger | undefined> {
  const settings = ledgerSettings(flags);
  if (settings === undefined) return undefined;
  const isNew = isUnstarted(settings.path);
  const ledger = await openLedger(settings);
  // A mistyped path would otherwise split the record in two, unnoticed.
  if (isNew) note(`note: Started a new ledger at ${ledger.path}.`);
  if (isNew && settings.key.length < SHORT_KEY) {
    warn(
      `CASEMEM_LEDGER_KEY has under ${SHORT_KEY} characters. Whoever guesses it can test the ledger for ids.`,
    );
  }
  return ledger;
}

/** The path in `CASEMEM_LEDGER`, if no file is there: a deployment sets it before its first erasure creates one. */
export function awaitedLedger(flags: LedgerFlags): string | undefined {
  const path = ledgerSettings(flags)?.path;
  return path !== undefined && flags.ledger === undefined && !existsSync(path) ? path : undefined;
}

/** The ledger that is configured, which must exist. */
export async function ledgerToRead(flags: LedgerFlags): Promise<Ledger | undefined> {
  const settings = ledgerSettings(flags);
  return settings && openLedger({ ...settings, create: false });
}

/** The ledger whose erasures an import or copy must honour. */
export async function ledgerToHonour(flags: LedgerFlags): Promise<Ledger | undefined> {
  const awaited = awaitedLedger(flags);
  if (awaited === undefined) return ledgerToRead(flags);
  warn(`CASEMEM_LEDGER names ${awaited}, which does not exist, so no erased memory will be skipped.`);
  return undefined;
}
