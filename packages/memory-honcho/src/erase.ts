import { deleteUntilEmpty, mapConcurrently, readAllPages, waitUntil } from "@casemem/core/service";
import { type Labels, PAGE_SIZE, type Workspace } from "./workspace.js";

const UNFINISHED =
  "Honcho accepted the deletion but still holds the text. Check that its deriver process runs, or raise settleMs, then erase again.";

function deleteSessions(workspace: Workspace, labels: Labels): Promise<string[]> {
  return deleteUntilEmpty(
    async () => (await workspace.liveSessions(labels, 0)).items.map(({ id }) => id),
    (id) => workspace.deleteSession(id),
  );
}

/** Whether an earlier, unfinished erasure left messages here. Only a search shows those. */
async function hasLeftovers(workspace: Workspace, labels: Labels): Promise<boolean> {
  const hits = await workspace.search("memory", PAGE_SIZE, labels);
  if (hits.length === 0) return false;
  const live = await readAllPages(PAGE_SIZE, (index) => workspace.liveSessions(labels, index));
  return hits.some((hit) => !live.some(({ id }) => id === hit.session_id));
}

export async function eraseSessions(workspace: Workspace, labels: Labels, settleMs: number): Promise<number> {
  const deleted = await deleteSessions(workspace, labels);
  await mapConcurrently(labels.memory ? [labels.memory] : deleted, (id) =>
    waitUntil(settleMs, UNFINISHED, async () => (await workspace.textOf(id)) === undefined),
  );
  if (!labels.memory)
    await waitUntil(settleMs, UNFINISHED, async () => !(await hasLeftovers(workspace, labels)));
  return deleted.length;
}

export async function eraseWorkspace(workspace: Workspace, settleMs: number): Promise<number> {
  let count = (await deleteSessions(workspace, {})).length;
  let marked = false;
  await waitUntil(settleMs, UNFINISHED, async () => {
    const state = await workspace.delete();
    if (state === "in use") {
      count += (await deleteSessions(workspace, {})).length;
      marked = false;
    } else if (state === "queued" && !marked) {
      await workspace.markErasing();
      marked = true;
    }
    return state === "gone";
  });
  return count;
}
