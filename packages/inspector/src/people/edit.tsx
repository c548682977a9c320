import type { JSX } from "preact";
import type { Row } from "../api.js";
import { memoriesCounted } from "../format.js";
import { useSession } from "../session.js";
import { Loaded, useLoad } from "../ui/async.js";
import { Dialog, Field, type Values } from "../ui/forms.js";
import { hasExpired, Text } from "../ui/memory.js";

export interface EditProps {
  memory: Row;
  onChanged(news: string): void;
  onClose(): void;
}

export function Correct({ memory, onChanged, onClose }: EditProps): JSX.Element {
  const { call, has } = useSession();
  const { tenantId, entityId, domain, caseId, memoryId, attributes, importance, expiresAt } = memory;
  const mayFollow = has("history") && !memory.supersededAt && !hasExpired(memory);
  /** The page may be old, and a new version must not bring back what was erased or redacted since. */
  async function saveVersion(text: string | undefined): Promise<void> {
    const factId = memory.factId ?? memoryId;
    const places = [{ entityId, domain, caseId }];
    const [ticket] = has("fence") ? await call("takeTickets", { tenantId, places }) : [];
    const [current] = await call("query", { tenantId, entityIds: [entityId], domain, factId, limit: 1 });
    if (current?.memoryId !== memoryId || current.text !== memory.text)
      throw new Error("The memory has been changed or erased meanwhile. Nothing was saved.");
    const kept = { tenantId, entityId, domain, caseId, importance, expiresAt };
    await call("store", { ...kept, attributes: current.attributes, text, factId, ticket });
    onChanged("Saved as the current version.");
  }
  async function save({ text, how }: Values): Promise<void> {
    if (how === "version") return saveVersion(text);
    const patch = { text, ifUnchanged: { text: memory.text, attributes } };
    if (!(await call("update", { ref: { tenantId, entityId, memoryId }, patch })))
      throw new Error("The memory has been erased meanwhile. Nothing was saved.");
    onChanged("The text was replaced.");
  }
  return (
    <Dialog title="Correct this memory" verb="Save" work={save} onClose={onClose}>
      <label class="field">
        Text
        <textarea name="text" rows={5} required defaultValue={memory.text} />
      </label>
      {mayFollow && (
        <label class="choice">
          <input type="radio" name="how" value="version" defaultChecked />
          It has changed: keep the old text as an earlier version
        </label>
      )}
      <label class="choice">
        <input type="radio" name="how" value="replace" defaultChecked={!mayFollow} />
        It was never right: replace the text
      </label>
    </Dialog>
  );
}

/** Takes every version, since erasing only the newest would bring back the one before. */
export function Forget({ memory, onChanged, onClose }: EditProps): JSX.Element {
  const { call, has } = useSession();
  const { tenantId, entityId, domain, memoryId, factId = memoryId } = memory;
  const erasure = has("history")
    ? { kind: "eraseFact", tenantId, entityId, domain, factId }
    : { kind: "eraseById", tenantId, entityId, memoryId };
  const count = useLoad((signal) => call("countErasure", erasure, signal), []);
  async function forget({ reference }: Values): Promise<void> {
    const { erased } = await call("eraseWithReceipt", { erasure, reference });
    onChanged(`Erased ${memoriesCounted(erased)}.`);
  }
  return (
    <Dialog
      title="Forget this memory"
      verb="Forget"
      isDangerous
      isBlocked={!count.done}
      work={forget}
      onClose={onClose}
    >
      <Text text={memory.text} />
      <Loaded from={count} doing="Counting">
        {(erased) => (
          <p class="muted">
            This erases {memoriesCounted(erased)} for good
            {erased > 1 && ": every version, and what was drawn from them"}.
          </p>
        )}
      </Loaded>
      <Field label="Ticket number (optional)" name="reference" />
    </Dialog>
  );
}
