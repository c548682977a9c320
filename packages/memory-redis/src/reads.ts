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

async function range(
  server: Server,
  entity: EntityKey,
  bounds: [from: string, to: string],
  options: { limit: number; reverse?: boolean; includeEmbeddings?: boolean },
): Promise<{ version: EntityVersion | undefined; rows: StoredRecord[] }> {
  const [stamp, epoch, seqs, recordBatches, vectorBatches] = await server.read<
    Versioned<[string, Batches, Batches]>
  >(RANGE, server.keys.entity(entity), [
    ...bounds,
    `${options.limit}`,
    options.reverse ? "REV" : "",
    options.includeEmbeddings ? "v" : "",
  ]);
  const [records, vectors] = [recordBatches.flat(), vectorBatches.flat()];
  const rows = decodeSeqs(seqs).map((seq, i) => decodeRecord(entity, seq, records[i] as string, vectors[i]));
  return { version: decodeVersion(stamp, epoch), rows };
}

export async function fetch(server: Server, scope: Scope, seqs: number[]): ReturnType<StoragePort["fetch"]> {
  const fields = seqs.map((seq) => `r${encodeSeq(seq)}`);
  const [stamp, epoch, values] = await server.read<Versioned<[Batches]>>(
    FETCH,
    server.keys.entity(scope),
    fields,
  );
  const records = values
    .flat()
    .flatMap((value, i) => (value === null ? [] : decodeRecord(scope, seqs[i] as number, value)));
  return {
    version: decodeVersion(stamp, epoch),
    records: records.filter(({ domain }) => domain === scope.domain),
  };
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
