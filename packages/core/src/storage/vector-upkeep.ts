import { isDeepStrictEqual } from "node:util";
import pMap from "p-map";
import type { CheckedEmbedder } from "../embedding/checked-embedder.js";
import type { MemoryWrite } from "../spi/backend.js";
import { restrictionsOn } from "../spi/holds.js";
import type { EntityWrite, RowRef, StoragePort, StoredRecord, WriteResult } from "../spi/port.js";
import { newStamp } from "../spi/writes.js";
import { checkDimensions } from "./dimensions.js";
import { entitiesOf, pagesOf, rowsAt } from "./paging.js";

const LOOKUPS_AT_ONCE = 8;

/** The writes that no restriction covers. */
async function unrestricted(port: StoragePort, writes: MemoryWrite[]): Promise<MemoryWrite[]> {
  const { readHolds } = port;
  if (!port.restricts || !readHolds) return writes;
  const ownerOf = ({ tenantId, entityId }: MemoryWrite): string => `${tenantId}\0${entityId}`;
  const holds = new Map(
    await pMap(
      new Map(writes.map((write) => [ownerOf(write), write])),
      async ([owner, { tenantId, entityId }]) =>
        [owner, await readHolds.call(port, { tenantId, entityId })] as const,
      { concurrency: LOOKUPS_AT_ONCE },
    ),
  );
  return writes.filter((write) => restrictionsOn(holds.get(ownerOf(write)) ?? [], write).length === 0);
}

/**
 * Gives a vector to each write that brought none. One that repeats its memory's text keeps that memory's vector. One
 * that is restricted goes without, since to send its text to an embedder would be to use it.
 */
export async function embedWrites(
  port: StoragePort,
  using: CheckedEmbedder,
  writes: MemoryWrite[],
): Promise<void> {
  async function reuseVector(write: MemoryWrite): Promise<void> {
    const { tenantId, entityId, memoryId } = write;
    const [stored] = await port.page({
      tenantId,
      entityId,
      memoryId,
      afterSeq: 0,
      limit: 1,
      includeEmbeddings: true,
    });
    if (stored?.text === write.text && stored.embedding?.id === using.id) write.embedding = stored.embedding;
  }
  const named = writes.filter(({ idGiven, embedding }) => idGiven && !embedding);
  if (named.length > 0) await pMap(named, reuseVector, { concurrency: LOOKUPS_AT_ONCE });
  const lacking = await unrestricted(
    port,
    writes.filter(({ embedding, underHold }) => !embedding && underHold === undefined),
  );
  const embeddings = await using.embed(
    lacking.map(({ text }) => text),
    "document",
  );
  for (const [i, write] of lacking.entries()) write.embedding = embeddings[i];
}

/** A port compares content without vectors, so a write that it found unchanged may still bring a new one. */
export async function storeNewVectors(
  port: StoragePort,
  entity: EntityWrite,
  { outcomes }: WriteResult,
): Promise<void> {
  const bySeq = new Map<number, MemoryWrite>();
  for (const [i, { change, seq }] of outcomes.entries()) {
    const write = entity.writes[i] as MemoryWrite;
    if (change === "unchanged" && write.embedding) bySeq.set(seq, write);
  }
  const key = { tenantId: entity.tenantId, entityId: entity.entityId };
  for await (const page of rowsAt(port, key, [...bySeq.keys()], true)) {
    const rows = page.flatMap(({ seq, stamp, text, embedding: stored }) => {
      const { embedding, text: embedded } = bySeq.get(seq) as MemoryWrite;
      return embedding && text === embedded && !isDeepStrictEqual(embedding, stored)
        ? { seq, stamp, embedding }
        : [];
    });
    if (rows.length > 0) await port.setEmbeddings(key, rows, newStamp());
  }
}

/** Embeds the memories that lack a vector from this embedder. Resolves to their number. */
export async function reembed(
  port: StoragePort,
  using: CheckedEmbedder,
  request: { tenantId: string; entityId?: string },
): Promise<number> {
  let count = 0;
  for await (const entityId of entitiesOf(port, request)) {
    const entity = { tenantId: request.tenantId, entityId };
    let checked = false;
    const wanted = { ...entity, afterSeq: 0, includeEmbeddings: true, withoutRestricted: true };
    for await (const page of pagesOf(port, wanted, 64)) {
      const stale = page.filter((row) => row.embedding?.id !== using.id);
      if (stale.length === 0) continue;
      const embeddings = await using.embed(
        stale.map((row) => row.text),
        "reembed",
      );
      if (!checked) await checkDimensions(port, stale[0] as StoredRecord, embeddings);
      checked = true;
      using.admit(embeddings);
      const rows = embeddings.map((embedding, i) => {
        const { seq, stamp } = stale[i] as RowRef;
        return { seq, stamp, embedding };
      });
      count += await port.setEmbeddings(entity, rows, newStamp());
    }
  }
  return count;
}
