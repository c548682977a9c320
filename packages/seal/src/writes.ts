import {
  type EntityWrite,
  type MemoryWrite,
  planWrite,
  type RowRef,
  type StoredEmbedding,
  type WriteResult,
} from "@casemem/core";
import { rowsAt } from "@casemem/core/internal";
import type { Calls } from "./calls.js";
import type { EntitySeal } from "./entity-seal.js";
import { type InnerPort, inPlainNames, sweep } from "./inner.js";
import type { Keyring } from "./keyring.js";

export interface Parts {
  port: InnerPort;
  keyring: Keyring;
  calls: Calls;
}

/** Such a write is refused if its entity has no key. Making one for it would keep the id of a person who is erased. */
const needsEarlierState = ({ ticket, replaces, requiresSource }: MemoryWrite): boolean =>
  requiresSource === true || (ticket ?? replaces) !== undefined;

async function send(
  { port }: Parts,
  entities: EntityWrite[],
  seals: EntitySeal[],
  stamp: number,
): Promise<WriteResult[]> {
  const sealed = entities.map(({ writes }, i) => {
    const seal = seals[i] as EntitySeal;
    return { ...seal.stored, writes: writes.map((write) => seal.sealWrite(write)) };
  });
  try {
    return await port.write(sealed, stamp);
  } catch (error) {
    const plain = entities.flatMap(({ writes }) => writes);
    const names = sealed
      .flatMap(({ writes }) => writes)
      .flatMap(({ memoryId, sourceId }, i): [string | undefined, string | undefined][] => [
        [memoryId, plain[i]?.memoryId],
        [sourceId, plain[i]?.sourceId],
      ]);
    throw inPlainNames(error, names);
  }
}

function writeOne(parts: Parts, entity: EntityWrite, stamp: number): Promise<WriteResult> {
  const { calls, keyring } = parts;
  const under = async (seal: EntitySeal) => (await send(parts, [entity], [seal], stamp))[0] as WriteResult;
  if (!entity.writes.some(needsEarlierState)) return calls.add(entity, true, under);
  return calls.edit(
    entity,
    () => planWrite(entity.writes, { lastSeq: 0, rows: new Map() }, stamp).result,
    // A key that a ticket made has no name yet.
    async (seal) => {
      await keyring.name(entity, seal);
      return under(seal);
    },
  );
}

/** As a port's `write`. */
export async function write(parts: Parts, entities: EntityWrite[], stamp: number): Promise<WriteResult[]> {
  const { port, keyring, calls } = parts;
  if (entities.length === 1) return [await writeOne(parts, entities[0] as EntityWrite, stamp)];
  // A batch that fails may be stored in part and cannot be sent again, so its keys are confirmed first as well.
  const found = await keyring.confirmed(entities);
  for (const [i, { writes }] of entities.entries())
    if (!found[i] && writes.some(needsEarlierState))
      planWrite(writes, { lastSeq: 0, rows: new Map() }, stamp);
  const seals = await keyring.obtain(entities, true);
  const results = await send(parts, entities, seals, stamp).catch(async (error) =>
    Promise.reject(await calls.explained(error, seals)),
  );
  const lost = await keyring.settled(seals);
  for (const [i, seal] of seals.entries()) {
    if (!lost.has(seal)) continue;
    const entity = entities[i] as EntityWrite;
    keyring.forget(entity);
    await sweep(port, seal.stored);
    results[i] = await writeOne(parts, entity, stamp);
  }
  return results;
}

/** As a port's `setEmbeddings`. A vector is bound to its memory's id, which only the stored row gives. */
export async function setEmbeddings(
  port: InnerPort,
  seal: EntitySeal,
  rows: (RowRef & { embedding: StoredEmbedding })[],
  stamp: number,
): Promise<number> {
  const given = new Map(rows.map((row) => [row.seq, row]));
  const sealed: typeof rows = [];
  for await (const page of rowsAt(port, seal.stored, [...given.keys()], false)) {
    for (const { seq, stamp: storedStamp, memoryId } of page) {
      const row = given.get(seq);
      if (row?.stamp === storedStamp)
        sealed.push({ ...row, embedding: seal.sealEmbedding(row.embedding, memoryId) });
    }
  }
  return sealed.length > 0 ? port.setEmbeddings(seal.stored, sealed, stamp) : 0;
}
