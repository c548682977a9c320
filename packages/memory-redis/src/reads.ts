import type {
  EntityKey,
  EntityVersion,
  NewestRequest,
  PageRequest,
  Scope,
  StoragePort,
  StoredRecord,
} from "@casemem/core";
import { decodeRecord, decodeSeq, decodeVersion, encodeSeq, encodeTime } from "./records.js";
import { BY_ID, FETCH, RANGE } from "./scripts.js";
import type { Server } from "./server.js";

type Versioned<Rest extends unknown[]> = [stamp: string | null, epoch: string | null, ...Rest];
type Batches = (string | null)[][];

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

/**
 * Large rows take several round trips. Within an epoch rows are only added, so they are those of the last
 * version. Across epochs they come with the first version, which is out of date, so no index trusts them.
 */
async function range(
  server: Server,
  entity: EntityKey,
  [from, to]: [from: string, to: string],
  options: { limit: number; reverse?: boolean; includeEmbeddings?: boolean },
): Promise<{ version: EntityVersion | undefined; rows: StoredRecord[] }> {
  const [stamp, epoch, seqs, batches, stoppedAt] = await server.read<
    Versioned<[string, Batches, string | null]>
  >(RANGE, server.keys.entity(entity), [
    from,
    to,
    `${options.limit}`,
    options.reverse ? "REV" : "",
    options.includeEmbeddings ? "v" : "",
  ]);
  const values = batches.flat();
  const version = decodeVersion(stamp, epoch);
  const rows = decodeSeqs(seqs).map((seq, i) =>
    options.includeEmbeddings
      ? decodeRecord(entity, seq, values[2 * i] as string, values[2 * i + 1])
      : decodeRecord(entity, seq, values[i] as string),
  );
  if (stoppedAt === null) return { version, rows };

  const restOptions = { ...options, limit: options.limit - rows.length };
  const rest = await range(server, entity, [`(${stoppedAt}`, to], restOptions);
  const sameEpoch = rest.version?.epoch === version?.epoch;
  // A replacement can move a row in time, and so into the rest as well.
  const seen = new Set(rows.map(({ seq }) => seq));
  if (rest.rows.some(({ seq }) => seen.has(seq))) return range(server, entity, [from, to], options);
  return { version: sameEpoch ? rest.version : version, rows: rows.concat(rest.rows) };
}

/** Where it takes several round trips, the last version shows whether anything changed during them. */
export async function fetch(server: Server, scope: Scope, seqs: number[]): ReturnType<StoragePort["fetch"]> {
  const fields = seqs.map((seq) => `r${encodeSeq(seq)}`);
  const [stamp, epoch, batches] = await server.read<Versioned<[Batches]>>(
    FETCH,
    server.keys.entity(scope),
    fields,
  );
  const values = batches.flat();
  const records = values
    .flatMap((value, i) => (value === null ? [] : decodeRecord(scope, seqs[i] as number, value)))
    .filter(({ domain }) => domain === scope.domain);
  if (values.length === seqs.length) return { version: decodeVersion(stamp, epoch), records };
  const rest = await fetch(server, scope, seqs.slice(values.length));
  return { version: rest.version, records: records.concat(rest.records) };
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
  const wanted = (row: StoredRecord) =>
    row.seq > request.afterSeq &&
    (domain ?? row.domain) === row.domain &&
    (caseId ?? row.caseId) === row.caseId;
  if (memoryId !== undefined) {
    const reply = await server.read<[string, string, string | null] | []>(
      BY_ID,
      server.keys.entity(request),
      [memoryId],
    );
    if (reply.length === 0) return [];
    return [decodeRecord(request, decodeSeq(reply[0]), reply[1], includeEmbeddings ? reply[2] : null)].filter(
      wanted,
    );
  }

  const start = inOrder(domain);
  const step = caseId === undefined ? limit : Math.max(limit, FILTERED_PAGE);
  const found: StoredRecord[] = [];
  for (let after = request.afterSeq; ; ) {
    const { rows } = await range(server, request, [`(${start}${encodeSeq(after)}`, endOf(start)], {
      limit: step,
      includeEmbeddings,
    });
    found.push(...rows.filter(wanted));
    if (found.length >= limit || rows.length < step) return found.slice(0, limit);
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
