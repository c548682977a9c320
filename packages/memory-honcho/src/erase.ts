import { randomUUID } from "node:crypto";
import { isMemoryError } from "@casemem/core";
import { deleteUntilEmpty, mapConcurrently, readAllPages, waitUntil } from "@casemem/core/internal";
import { serviceId } from "@casemem/core/service";
import { type Deriver, UNFINISHED } from "./deriver.js";
import { type Labels, PAGE_SIZE, type Session, type Workspace } from "./workspace.js";

const IN_USE = "New memories of this entity keep reaching Honcho. Stop their writer, then erase again.";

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

export async function eraseSessions(workspace: Workspace, labels: Labels, deriver: Deriver): Promise<number> {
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
  const pending = new Set([...deleted, ...awaited]);
  await deriver.wait(workspace, async () => {
    for (const id of pending) {
      if ((await workspace.textOf(id)) !== undefined) return false;
      pending.delete(id);
    }
    return true;
  });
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

/** Asks for the deletion once, since a second request can make the deriver roll the first back. */
export async function eraseWorkspace(workspace: Workspace, deriver: Deriver): Promise<number> {
  let count = 0;
  let doomed = await workspace.find();
  if (!doomed) return count;
  const isGone = async () => (await workspace.find())?.created_at !== doomed?.created_at;
  if (doomed.metadata?.casemem_erasing) {
    // An earlier erasure has asked already. Its request may have been lost, but only a stall shows that.
    await deriver.wait(workspace, isGone).catch((error: unknown) => {
      if (!isMemoryError(error) || error.message !== UNFINISHED) throw error;
    });
    doomed = await workspace.find();
    if (!doomed) return count;
  }
  await waitUntil(deriver.settleMs, IN_USE, async () => {
    count += await deleteAllSessions(workspace);
    const state = await workspace.delete();
    if (state !== "queued") return state === "gone";
    const marked = await workspace.markErasing();
    if (!marked || marked.created_at === doomed?.created_at) return true;
    // The mark came after the deletion and made a new workspace, which must go too.
    doomed = marked;
    return false;
  });
  await deriver.wait(workspace, isGone);
  return count;
}
