import {
  type EntityKey,
  type EntityVersion,
  LIMITS,
  type NewestRequest,
  type PageRequest,
  type Scope,
  type StoragePort,
  type StoredRecord,
} from "@casemem/core";
import { bytesIn, factOf, PAGE_BYTES, versionsTooLarge } from "@casemem/core/internal";
import { decodeRow, decodeSeq, decodeVersion, encodeSeq, encodeTime } from "./records.js";
import type { Script } from "./scripts/common.js";
import { BY_FACT, BY_ID, FETCH, RANGE } from "./scripts/reads.js";
import type { Server } from "./server.js";

type Text = string | null;
type RowsReply = [stamp: Text, epoch: Text, letters: string, seqs: string, batches: Text[][]];

interface Rows {
  version: EntityVersion | undefined;
  rows: StoredRecord[];
}

/** The fewest rows read at a time when most may be filtered out. */
const FILTERED_PAGE = 500;

/** The start of the index members that list a domain in write order, or a domain or case by time. */
export const inOrder = (domain?: string): string => (domain === undefined ? "s" : `d${domain}\0`);
export const byTime = (domain: string, caseId?: string): string =>
  caseId === undefined ? `t${domain}\0` : `c${domain}\0${caseId}\0`;

/** A bound above every member that starts with `start`: what follows it is a digit or a small letter. */
export const endOf = (start: string): string => `(${start}~`;

export function decodeSeqs(joined: string): number[] {
  return Array.from({ length: joined.length / 12 }, (_, i) => decodeSeq(joined.slice(i * 12, i * 12 + 12)));
}

/** The rows in a reply, and the seqs that it had no room for. */
function decodeReply(
  entity: EntityKey,
  [stamp, epoch, letters, joined, batches]: [...RowsReply, ...unknown[]],
): Rows & { unread: number[] } {
  const seqs = decodeSeqs(joined);
  const values = batches.flat();
  const [linkAt, vectorAt] = [letters.indexOf("l"), letters.indexOf("v")];
  const rows: StoredRecord[] = [];
  for (let at = 0; at < values.length; at += letters.length) {
    const record = values[at];
    const link = linkAt < 0 ? null : values[at + linkAt];
    const vector = vectorAt < 0 ? null : values[at + vectorAt];
    if (record) rows.push(decodeRow(entity, seqs[at / letters.length] as number, { record, link, vector }));
  }
  return { version: decodeVersion(stamp, epoch), rows, unread: seqs.slice(values.length / letters.length) };
}

/**
 * It may take several round trips, and stops short of the limit once it has a page of bytes. Within an epoch rows are
 * only added, so they are those of the last version. Across epochs they come with the first version, which is out of
 * date, so no index trusts them.
 */
async function range(
  server: Server,
  entity: EntityKey,
  [from, to]: [from: string, to: string],
  options: {
    limit: number;
    reverse?: boolean;
    includeEmbeddings?: boolean;
    knownEpoch?: number;
    includeRestricted?: boolean;
  },
  bytesBefore = 0,
): Promise<Rows & { edits: string | undefined; isCut: boolean }> {
  const reply = await server.read<[...RowsReply, stoppedAt: Text, edits: Text]>(
    RANGE,
    server.keys.entity(entity),
    [
      from,
      to,
      `${options.limit}`,
      options.reverse ? "reverse" : "",
      options.includeEmbeddings ? "vectors" : "",
      `${options.knownEpoch ?? ""}`,
      options.includeRestricted ? "all" : "",
    ],
  );
  const { version, rows } = decodeReply(entity, reply);
  const [stoppedAt, edits] = [reply[5], reply[6] ?? undefined];
  if (stoppedAt === null) return { version, rows, edits, isCut: false };
  const bytes = bytesBefore + bytesIn(rows);
  if (bytes >= PAGE_BYTES) return { version, rows, edits, isCut: true };

  const restOptions = { ...options, limit: options.limit - rows.length };
  const rest = await range(server, entity, [`(${stoppedAt}`, to], restOptions, bytes);
  const sameEpoch = rest.version?.epoch === version?.epoch;
  // A replacement can move a row in time, and so into the rest as well.
  const seen = new Set(rows.map(({ seq }) => seq));
  if (rest.rows.some(({ seq }) => seen.has(seq)))
    return range(server, entity, [from, to], options, bytesBefore);
  return { ...rest, version: sameEpoch ? rest.version : version, rows: rows.concat(rest.rows), edits };
}

/** The rows that fit in one reply, and the seqs of the rest. */
async function select(
  server: Server,
  scope: Scope,
  script: Script,
  args: string[],
): Promise<Rows & { unread: number[] }> {
  const reply = decodeReply(scope, await server.read<RowsReply>(script, server.keys.entity(scope), args));
  return { ...reply, rows: reply.rows.filter(({ domain }) => domain === scope.domain) };
}

/** Where it takes several round trips, the last version shows whether anything changed during them. */
export async function fetch(
  server: Server,
  scope: Scope,
  seqs: number[],
  mayStopShort = false,
  bytesBefore = 0,
): ReturnType<StoragePort["fetch"]> {
  const { version, rows, unread } = await select(server, scope, FETCH, seqs.map(encodeSeq));
  if (unread.length === 0) return { version, records: rows };
  const bytes = bytesBefore + bytesIn(rows);
  if (mayStopShort && bytes >= PAGE_BYTES) return { version, records: rows };
  const rest = await fetch(server, scope, unread, mayStopShort, bytes);
  return { version: rest.version, records: rows.concat(rest.records) };
}

export async function readFacts(server: Server, scope: Scope, factIds: string[]): Promise<StoredRecord[]> {
  const wanted = new Set(factIds);
  const bySeq = new Map<number, StoredRecord>();
  let page = await select(server, scope, BY_FACT, [...wanted]);
  for (;;) {
    for (const row of page.rows) if (wanted.has(factOf(row))) bySeq.set(row.seq, row);
    const records = [...bySeq.values()];
    if (page.unread.length === 0) return records;
    if (bytesIn(records) > LIMITS.replyBytes) throw versionsTooLarge();
    page = await select(server, scope, FETCH, page.unread.map(encodeSeq));
  }
}

export function readChanges(
  server: Server,
  scope: Scope,
  request: Parameters<StoragePort["readChanges"]>[1],
): ReturnType<StoragePort["readChanges"]> {
  const start = inOrder(scope.domain);
  return range(server, scope, [`[${start}${encodeSeq(request.fromSeq)}`, endOf(start)], request);
}

export async function page(server: Server, request: PageRequest): Promise<StoredRecord[]> {
  const { domain, caseId, memoryId, limit, includeEmbeddings } = request;
  const includeRestricted = !request.withoutRestricted;
  const wanted = (row: StoredRecord) =>
    row.seq > request.afterSeq &&
    (domain ?? row.domain) === row.domain &&
    (caseId ?? row.caseId) === row.caseId;
  if (memoryId !== undefined) {
    const args = [memoryId, includeEmbeddings ? "vectors" : "", includeRestricted ? "all" : ""];
    const reply = await server.read<RowsReply>(BY_ID, server.keys.entity(request), args);
    return decodeReply(request, reply).rows.filter(wanted);
  }

  const start = inOrder(domain);
  const step = caseId === undefined ? limit : Math.max(limit, FILTERED_PAGE);
  const found: StoredRecord[] = [];
  for (let after = request.afterSeq; ; ) {
    const { rows, isCut } = await range(server, request, [`(${start}${encodeSeq(after)}`, endOf(start)], {
      limit: step,
      includeEmbeddings,
      includeRestricted,
    });
    found.push(...rows.filter(wanted));
    if (found.length >= limit || (rows.length < step && !isCut)) return found.slice(0, limit);
    after = (rows.at(-1) as StoredRecord).seq;
  }
}

export async function newest(server: Server, request: NewestRequest): Promise<StoredRecord[]> {
  const { before, since, limit } = request;
  const start = byTime(request.domain, request.caseId);
  const from = before ? `(${start}${encodeTime(before.createdAt)}${encodeSeq(before.seq)}` : endOf(start);
  const to = `[${start}${since === undefined ? "" : encodeTime(since)}`;
  return (await range(server, request, [from, to], { limit, reverse: true })).rows;
}
