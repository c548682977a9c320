import {
  compareUtf8,
  type EntityKey,
  type EntityVersion,
  type EntityWrite,
  nextVersion,
  type Removal,
  type RowRef,
  resolveWrite,
  type StoragePort,
  type StoredRecord,
  type WriteResult,
} from "@casemem/core";

/** All that is kept of one entity. Replacing it whole is what makes each change atomic. */
export interface EntityDocument extends EntityKey {
  version: EntityVersion;
  lastSeq: number;
  rows: StoredRecord[];
}

// Ids never hold NUL, so no two entities share a key.
const keyOf = ({ tenantId, entityId }: EntityKey): string => `${tenantId}\0${entityId}`;
const withoutVector = (row: StoredRecord): StoredRecord => ({ ...row, embedding: undefined });
const isSameRow = (a: RowRef, b: RowRef): boolean => a.seq === b.seq && a.stamp === b.stamp;

function isRemoved(removal: Removal, row: StoredRecord): boolean {
  switch (removal.by) {
    case "entity":
      return true;
    case "domain":
      return row.domain === removal.domain;
    case "case":
      return row.domain === removal.domain && row.caseId === removal.caseId;
    case "id":
      return row.memoryId === removal.memoryId;
    case "rows":
      return removal.rows.some((ref) => isSameRow(ref, row));
  }
}

/** A storage port over a document per entity, as a key-value database would hold them. */
export function mapPort(documents: Map<string, EntityDocument>, location: string): StoragePort {
  const find = (entity: EntityKey): EntityDocument | undefined => documents.get(keyOf(entity));

  function writeEntity({ writes, ...entity }: EntityWrite, stamp: number): WriteResult {
    const before = find(entity);
    const rows = new Map(before?.rows.map((row) => [row.memoryId, row]));
    let lastSeq = before?.lastSeq ?? 0;
    const outcomes = writes.map((write) => {
      const stored = rows.get(write.memoryId);
      const { change, createdAt } = resolveWrite(stored, write);
      const seq = stored?.seq ?? ++lastSeq;
      if (change !== "unchanged") rows.set(write.memoryId, { ...write, createdAt, seq, stamp });
      return { change, createdAt, seq };
    });
    const version = nextVersion(before?.version, outcomes, stamp);
    documents.set(keyOf(entity), { ...entity, version, lastSeq, rows: [...rows.values()] });
    return { before: before?.version, after: version, outcomes };
  }

  function replaceRows(document: EntityDocument, rows: StoredRecord[], stamp: number): void {
    if (rows.length === 0) documents.delete(keyOf(document));
    else documents.set(keyOf(document), { ...document, rows, version: { stamp, epoch: stamp } });
  }

  return {
    name: "map",
    location,
    durable: false,

    write: async (entities, stamp) => entities.map((entity) => writeEntity(entity, stamp)),

    async remove(entity, removal, stamp) {
      const before = find(entity);
      const seqs = new Set(before?.rows.filter((row) => isRemoved(removal, row)).map(({ seq }) => seq));
      if (before && seqs.size > 0)
        replaceRows(
          before,
          before.rows.filter(({ seq }) => !seqs.has(seq)),
          stamp,
        );
      return { count: seqs.size, seqs: [...seqs], before: before?.version, after: find(entity)?.version };
    },

    async setEmbeddings(entity, updates, stamp) {
      const document = find(entity);
      let count = 0;
      const rows = (document?.rows ?? []).map((row) => {
        const update = updates.find((ref) => isSameRow(ref, row));
        if (update) count++;
        return update ? { ...row, embedding: update.embedding } : row;
      });
      if (document && count > 0) replaceRows(document, rows, stamp);
      return count;
    },

    async readChanges(scope, { fromSeq, limit, includeEmbeddings }) {
      const { version, rows = [] } = find(scope) ?? {};
      const found = rows.filter((row) => row.domain === scope.domain && row.seq >= fromSeq).slice(0, limit);
      return { version, rows: includeEmbeddings ? found : found.map(withoutVector) };
    },

    async fetch(scope, seqs) {
      const { version, rows = [] } = find(scope) ?? {};
      const found = rows.filter((row) => row.domain === scope.domain && seqs.includes(row.seq));
      return { version, records: found.map(withoutVector) };
    },

    async page(request) {
      const narrowing = (["domain", "caseId", "memoryId"] as const).filter(
        (field) => request[field] !== undefined,
      );
      const found = (find(request)?.rows ?? [])
        .filter(
          (row) => row.seq > request.afterSeq && narrowing.every((field) => row[field] === request[field]),
        )
        .slice(0, request.limit);
      return request.includeEmbeddings ? found : found.map(withoutVector);
    },

    listEntities: async (tenantId, { after = "", limit }) =>
      [...documents.values()]
        .filter((document) => document.tenantId === tenantId && compareUtf8(document.entityId, after) > 0)
        .map(({ entityId }) => entityId)
        .sort(compareUtf8)
        .slice(0, limit),

    listTenants: async () => [...new Set([...documents.values()].map(({ tenantId }) => tenantId))],
  };
}
