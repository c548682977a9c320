import { mapConcurrently, waitUntil } from "@casemem/core/internal";
import type { Workspace } from "./workspace.js";

export const UNFINISHED =
  "Honcho accepted the deletion but still holds the text. Check that its deriver process runs, or raise settleMs if that is busy with other work, then erase again.";

async function backlogOf(workspaces: Workspace[]): Promise<number> {
  const backlogs = await mapConcurrently(workspaces, (workspace) => workspace.backlog());
  return backlogs.reduce((sum, backlog) => sum + backlog, 0);
}

/** Honcho's worker, which deletes about one session a second, from one queue for all workspaces. */
export class Deriver {
  readonly settleMs: number;
  readonly #awaited = new Set<Workspace>();

  constructor(settleMs: number) {
    this.settleMs = settleMs;
  }

  /** The wait is renewed for as long as any erasure of this store advances. */
  async wait(workspace: Workspace, isDone: () => Promise<boolean>): Promise<void> {
    this.#awaited.add(workspace);
    try {
      for (;;) {
        const watched = [...this.#awaited];
        const before = await backlogOf(watched);
        try {
          return await waitUntil(this.settleMs, UNFINISHED, isDone);
        } catch (error) {
          if ((await backlogOf(watched)) >= before) throw error;
        }
      }
    } finally {
      this.#awaited.delete(workspace);
    }
  }
}
