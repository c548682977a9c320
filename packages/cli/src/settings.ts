import { existsSync, statSync } from "node:fs";
import { userInfo } from "node:os";
import { type Ledger, openLedger, parseInstant, recordErasures } from "@casemem/admin";
import { hasOtherLedger } from "@casemem/admin/internal";
import { MemoryError, type MemoryStore, redactUrl, type StorageOptions } from "@casemem/core";
import { storeRecordOf } from "@casemem/core/internal";
import { type LedgerFlags, UsageError } from "./flags.js";
import { note, warn } from "./terminal.js";

const SHORT_KEY = 16;
/** The codes of a missing file and of a missing table. */
const NOT_THERE = ["ENOENT", "42P01"];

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

export function configuredIndexCache(): StorageOptions["indexCache"] {
  const mebibytes = process.env.CASEMEM_INDEX_CACHE_MIB;
  if (mebibytes === undefined) return undefined;
  if (/^\d+$/.test(mebibytes)) return { maxBytes: Number(mebibytes) * 1024 ** 2 };
  throw new MemoryError(
    "BAD_CONFIG",
    "CASEMEM_INDEX_CACHE_MIB must be a whole number of mebibytes, such as 512.",
  );
}

/** Where a ledger is, and its key. */
type LedgerSettings = Parameters<typeof openLedger>[0];

/** `source` names where the place was given, since no message may quote an address. */
export function ledgerAt(place: string, source: string): LedgerSettings {
  if (place.trim() === "")
    throw new MemoryError("BAD_CONFIG", `${source} is empty. Give it a path or an address, or unset it.`);
  const isAddress = /^postgres(ql)?:\/\//i.test(place);
  if (!isAddress && place.indexOf("://") > 1)
    throw new UsageError(`${source} takes the path of a file, or a postgres:// address.`);
  const key = process.env.CASEMEM_LEDGER_KEY;
  if (!key?.trim()) {
    throw new MemoryError(
      "BAD_CONFIG",
      "A ledger needs its key in CASEMEM_LEDGER_KEY. For a new ledger, make one with `openssl rand -base64 32` and keep it safe.",
    );
  }
  return isAddress ? { url: place, key } : { path: place, key };
}

/** The ledger that is configured, if any. */
export function ledgerSettings(flags: LedgerFlags): LedgerSettings | undefined {
  const place = flags.ledger ?? process.env.CASEMEM_LEDGER;
  if (place === undefined) return undefined;
  return ledgerAt(place, flags.ledger === undefined ? "CASEMEM_LEDGER" : "--ledger");
}

/** Opens a ledger, unless no erasure has created it yet. */
function openIfThere(settings: LedgerSettings): Promise<Ledger | undefined> {
  return openLedger({ ...settings, create: false }).catch((error) =>
    NOT_THERE.includes(error?.cause?.code) ? undefined : Promise.reject(error),
  );
}

/** An emptied file starts a new chain, just as a missing one does. */
async function openIfStarted(settings: LedgerSettings): Promise<Ledger | undefined> {
  const isEmptied = "path" in settings && existsSync(settings.path) && statSync(settings.path).size === 0;
  return isEmptied ? undefined : openIfThere(settings);
}

/** Rejects if the ledger is there and would refuse an erasure, as on a wrong key. Creates nothing. */
export async function checkLedger(flags: LedgerFlags): Promise<void> {
  const settings = ledgerSettings(flags);
  if (settings) await openIfStarted(settings);
}

/** A key in the environment shows that a ledger is in use, as by an application that has its path in code. */
function warnOfUnusedKey(consequence: string): void {
  if (process.env.CASEMEM_LEDGER_KEY?.trim())
    warn(`CASEMEM_LEDGER_KEY is set but no ledger is named, so ${consequence}. Set CASEMEM_LEDGER too.`);
}

/** The ledger to record erasures in, created if need be. */
export async function ledgerToWrite(store: MemoryStore, flags: LedgerFlags): Promise<Ledger | undefined> {
  const settings = ledgerSettings(flags);
  if (settings === undefined) {
    if (hasOtherLedger(await storeRecordOf(store)?.read()))
      warn("The store has a ledger, but none is named, so nothing is recorded. Set CASEMEM_LEDGER.");
    else warnOfUnusedKey("nothing is recorded");
    return undefined;
  }
  const started = await openIfStarted(settings);
  if (started) return started;
  const ledger = await openLedger(settings);
  // A mistyped path would otherwise split the record in two, unnoticed.
  note(`note: Started a new ledger at ${ledger.path}.`);
  if (settings.key.length < SHORT_KEY) {
    warn(
      `CASEMEM_LEDGER_KEY has under ${SHORT_KEY} characters. Whoever guesses it can test the ledger for ids.`,
    );
  }
  return ledger;
}

/** The store, with its holds and revocations recorded in the ledger, if one is set. */
export async function recording(store: MemoryStore, flags: LedgerFlags): Promise<MemoryStore> {
  const ledger = await ledgerToWrite(store, flags);
  return ledger ? recordErasures(store, { ledger }) : store;
}

/** The store, refusing to give out memories if a restore has put it behind the ledger that the environment names. */
export async function following(store: MemoryStore): Promise<MemoryStore> {
  const { ledger, awaited } = await ledgerToRead({});
  if (awaited !== undefined && hasOtherLedger(await storeRecordOf(store)?.read()))
    throw new MemoryError(
      "BAD_CONFIG",
      `The store has a ledger, but CASEMEM_LEDGER names ${awaited}, which does not exist. Correct it, or put the ledger back.`,
    );
  return ledger ? recordErasures(store, { ledger }) : store;
}

/**
 * The ledger that is configured. One that `--ledger` names must exist. `CASEMEM_LEDGER` is set before the first
 * erasure creates the ledger, so until then this gives its name as `awaited`.
 */
export async function ledgerToRead(flags: LedgerFlags): Promise<{ ledger?: Ledger; awaited?: string }> {
  const settings = ledgerSettings(flags);
  if (settings === undefined) return {};
  if (flags.ledger !== undefined) return { ledger: await openLedger({ ...settings, create: false }) };
  const ledger = await openIfThere(settings);
  return ledger ? { ledger } : { awaited: "path" in settings ? settings.path : redactUrl(settings.url) };
}

/** The ledgers that are configured, which must exist. */
export async function existingLedgers({ ledger: named }: { ledger?: string[] }): Promise<Ledger[]> {
  const ledgers: Ledger[] = [];
  for (const ledger of new Set(named ?? [undefined])) {
    const settings = ledgerSettings({ ledger });
    if (settings === undefined) throw new UsageError("Name the ledger with --ledger or CASEMEM_LEDGER.");
    ledgers.push(await openLedger({ ...settings, create: false }));
  }
  return ledgers;
}

/** The ledger whose erasures an import or copy must honour. */
export async function ledgerToHonour(flags: LedgerFlags): Promise<Ledger | undefined> {
  const { ledger, awaited } = await ledgerToRead(flags);
  if (awaited !== undefined)
    warn(`CASEMEM_LEDGER names ${awaited}, which does not exist, so no erased memory will be skipped.`);
  else if (!ledger) warnOfUnusedKey("no erased memory will be skipped");
  return ledger;
}
