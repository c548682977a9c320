import { randomUUID } from "node:crypto";
import { deleteUntilEmpty, mapConcurrently, readAllPages, serviceId, waitUntil } from "@casemem/core/service";
import { type Labels, PAGE_SIZE, type Session, type Workspace } from "./workspace.js";

const UNFINISHED =
  "Honcho accepted the deletion but still holds the text. Check that its deriver process runs, or raise settleMs, then erase again.";

/**
 * A deleted session leaves every listing while its text is still there. So before a deletion, a session with
 * no message notes the names and labels of those that will go, for an erasure that follows an unfinished one.
 */
const NOTE = "deleting";

function noteDeletion(workspace: Workspace, sessions: Session[]): Promise<void> {
  const noted = sessions.map(({ id, metadata }) => ({
    memory: id,
    domain: metadata.domain,
    case: metadata.case,
  }));
  const metadata = { kind: NOTE, sessions: JSON.stringify(noted) };
  return workspace.addSession({ id: serviceId(NOTE, randomUUID()), metadata });
}

function notedIn({ metadata }: Session): (Labels & { memory: string })[] {
  return JSON.parse(String(metadata.sessions));
}

export async function eraseSessions(workspace: Workspace, labels: Labels, settleMs: number): Promise<number> {
  const deleted = await deleteUntilEmpty(
    async () => {
      const { items } = await workspace.liveSessions(labels, 0);
      if (items.length > 0) await noteDeletion(workspace, items);
      return items.map(({ id }) => id);
    },
    (id) => workspace.deleteSession(id),
  );
  const isTargeted = (noted: Labels): boolean =>
    Object.entries(labels).every(([kind, id]) => noted[kind as keyof Labels] === id);
  const notes = await readAllPages(PAGE_SIZE, (index) => workspace.liveSessions({ kind: NOTE }, index));
  const awaited = notes
    .flatMap(notedIn)
    .filter(isTargeted)
    .map(({ memory }) => memory);
  await mapConcurrently([...new Set([...deleted, ...awaited])], (id) =>
    waitUntil(settleMs, UNFINISHED, async () => (await workspace.textOf(id)) === undefined),
  );
  const settled = notes.filter((note) => notedIn(note).every(isTargeted));
  await mapConcurrently(settled, ({ id }) => workspace.deleteSession(id));
  return deleted.length;
}

/** Resolves to how many of the sessions were memories. */
async function deleteAllSessions(workspace: Workspace): Promise<number> {
  const deleted = await deleteUntilEmpty(
    async () => (await workspace.liveSessions({}, 0)).items.map(({ id }) => id),
    (id) => workspace.deleteSession(id),
  );
  return deleted.filter((id) => !id.startsWith(NOTE)).length;
}

export async function eraseWorkspace(workspace: Workspace, settleMs: number): Promise<number> {
  let count = await deleteAllSessions(workspace);
  let marked = false;
  await waitUntil(settleMs, UNFINISHED, async () => {
    const state = await workspace.delete();
    if (state === "in use") {
      count += await deleteAllSessions(workspace);
      marked = false;
    } else if (state === "queued" && !marked) {
      await workspace.markErasing();
      marked = true;
    }
    return state === "gone";
  });
  return count;
}
