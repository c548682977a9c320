import type { JSX } from "preact";
import type { Row } from "../api.js";
import { memoriesCounted, number } from "../format.js";
import { useSession } from "../session.js";
import { Loaded, useLoad } from "../ui/async.js";
import { Dialog, Field, type Values } from "../ui/forms.js";
import { MemoryView } from "../ui/memory.js";
import { Badge } from "../ui/parts.js";
import type { EditProps } from "./correct.js";

/** Takes every version, since erasing only the newest would bring back the one before. */
export function Forget({ memory, onChanged, onClose }: EditProps): JSX.Element {
  const { call, has } = useSession();
  const { tenantId, entityId, domain, memoryId, factId = memoryId } = memory;
  const erasure = has("history")
    ? { kind: "eraseFact", tenantId, entityId, domain, factId }
    : { kind: "eraseById", tenantId, entityId, memoryId };
  const preview = useLoad((signal) => call("previewErasure", erasure, signal), []);
  const shown = preview.done?.value;

  async function forget({ reference }: Values): Promise<void> {
    const count = await call("countErasure", erasure);
    if (count !== shown?.count) {
      preview.reload();
      throw new Error(
        `Nothing was erased, because this would now take ${memoriesCounted(count)}. Look again.`,
      );
    }
    const { erased } = await call("eraseWithReceipt", { erasure, reference });
    onChanged(`Erased ${memoriesCounted(erased)}.`);
  }
  async function look(): Promise<string> {
    onChanged();
    preview.reload();
    const left = await call("countErasure", erasure);
    return left === 0 ? "It is gone." : `It still has ${memoriesCounted(left)}. It is safe to try again.`;
  }
  function going(each: Row): JSX.Element {
    const isDrawn = (each.factId ?? each.memoryId) !== factId;
    const label = each.memoryId === memoryId ? "this one" : isDrawn ? "drawn from it" : "another version";
    return <MemoryView key={each.memoryId} memory={each} lead={<Badge tone="bad">{label}</Badge>} />;
  }
  return (
    <Dialog
      {...{ title: "Forget this memory", verb: "Forget", work: forget, look, onClose }}
      isDangerous
      isBlocked={!shown?.count}
    >
      <Loaded from={preview} doing="Finding what would go">
        {({ count, memories, sources }) => (
          <>
            <section aria-label="What goes">
              <h3>This erases {memoriesCounted(count)} for good</h3>
              {memories.map(going)}
              {count > memories.length && <p class="muted">And {number(count - memories.length)} older.</p>}
            </section>
            {sources.length > 0 && (
              <section aria-label="What stays">
                <h3>It was drawn from this, which stays</h3>
                {sources.map((source) => (
                  <MemoryView key={source.memoryId} memory={source} />
                ))}
              </section>
            )}
          </>
        )}
      </Loaded>
      <Field label="Ticket number (optional)" name="reference" />
    </Dialog>
  );
}
