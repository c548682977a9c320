import {
  compareUtf8,
  type Edit,
  type EntityKey,
  type EntityVersion,
  type EntityWrite,
  logEdit,
  planWrite,
  type Removal,
  type RowRef,
  type StoragePort,
  type StoredRecord,
  type WriteResult,
} from "@casemem/core";

/** All that is kept of one entity. Replacing it whole is what makes each change atomic. */
export interface EntityDocument extends EntityKey {
  version: EntityVersion;
  lastSeq: number;
  /** The edit log, which spares other processes from rebuilding their indexes. */
  edits: string;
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
    const { version, lastSeq = 0, edits = "", rows = [] } = find(entity) ?? {};
    const byId = new Map(rows.map((row) => [row.memoryId, row]));
    const plan = planWrite(writes, { version, lastSeq, rows: byId }, stamp);
    for (const row of plan.rows) byId.set(row.memoryId, row);
    documents.set(keyOf(entity), {
      ...entity,
      version: plan.version,
      lastSeq: plan.lastSeq,
      edits: plan.edit ? logEdit(edits, plan.edit) : edits,
      rows: [...byId.values()],
    });
    return plan.result;
  }

  function replaceRows(
    document: EntityDocument,
    rows: StoredRecord[],
    stamp: number,
    touched: Pick<Edit, "changed" | "removed">,
  ): void {
    const edits = logEdit(document.edits, { from: document.version.epoch, to: stamp, ...touched });
    if (rows.length === 0) documents.delete(keyOf(document));
    else documents.set(keyOf(document), { ...document, rows, edits, version: { stamp, epoch: stamp } });
  }

  return {
    name: "map",
    location,
    durable: false,
    comparesStamps: true,

    write: async (entities, stamp) => entities.map((entity) => writeEntity(entity, stamp)),

    async remove(entity, removal, stamp) {
      const before = find(entity);
      const seqs = new Set(before?.rows.filter((row) => isRemoved(removal, row)).map(({ seq }) => seq));
      if (before && seqs.size > 0)
        replaceRows(
          before,
          before.rows.filter(({ seq }) => !seqs.has(seq)),
          stamp,
          { removed: [...seqs] },
        );
      return { count: seqs.size, seqs: [...seqs], before: before?.version, after: find(entity)?.version };
    },

    async setEmbeddings(entity, updates, stamp) {
      const document = find(entity);
      const changed: number[] = [];
      const rows = (document?.rows ?? []).map((row) => {
        const update = updates.find((ref) => isSameRow(ref, row));
        if (update) changed.push(row.seq);
        return update ? { ...row, embedding: update.embedding } : row;
      });
      if (document && changed.length > 0) replaceRows(document, rows, stamp, { changed });
      return changed.length;
    },

    async readChanges(scope, { fromSeq, limit, includeEmbeddings }) {
      const { version, edits, rows = [] } = find(scope) ?? {};
      const found = rows.filter((row) => row.domain === scope.domain && row.seq >= fromSeq).slice(0, limit);
      return { version, edits, rows: includeEmbeddings ? found : found.map(withoutVector) };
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
