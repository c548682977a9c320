import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Row } from "../api.js";
import { memoriesCounted } from "../format.js";
import { note, notesOn } from "../notes.js";
import { useSession } from "../session.js";
import { Dialog, Field, useRequestId, type Values } from "../ui/forms.js";
import { hasExpired } from "../ui/memory.js";
import { Notice } from "../ui/parts.js";

export interface EditProps {
  memory: Row;
  /** With no news, something may have changed. */
  onChanged(news?: string, details?: ComponentChildren): void;
  onClose(): void;
}

/** A text box turns every kind of line end into one. */
const asTyped = (text: string): string => text.replace(/\r\n?/g, "\n").trim();

export function Correct({ memory, onChanged, onClose }: EditProps): JSX.Element {
  const { call, has, hasLedger } = useSession();
  const { tenantId, entityId, domain, caseId, memoryId, attributes, importance, expiresAt } = memory;
  const mayFollow = has("history") && !memory.supersededAt && !hasExpired(memory);
  const [typed, setTyped] = useState(memory.text);
  const [isReplacing, setReplacing] = useState(!mayFollow);
  const idFor = useRequestId();

  async function read(id: string | undefined): Promise<Row | undefined> {
    if (id === undefined) return undefined;
    return (await call("scan", { tenantId, entityId, memoryId: id, includeExpired: true })).memories[0];
  }
  const isSaved = async (values: Values): Promise<boolean> =>
    (await read(isReplacing ? memoryId : idFor(values)))?.text === values.text;

  /** The page may be old, and a new version must not bring back what was erased or redacted since. */
  async function saveVersion(values: Values): Promise<void> {
    const factId = memory.factId ?? memoryId;
    const places = [{ entityId, domain, caseId }];
    const [ticket] = has("fence") ? await call("takeTickets", { tenantId, places }) : [];
    const [current] = await call("query", { tenantId, entityIds: [entityId], domain, factId, limit: 1 });
    if (current?.memoryId !== memoryId || current.text !== memory.text)
      throw new Error("The memory has been changed or erased meanwhile. Nothing was saved.");
    // It goes with its source, as the version before it does. A purge may have taken that source alone.
    const sourceId = (await read(current.sourceId))?.memoryId;
    const kept = {
      tenantId,
      entityId,
      domain,
      caseId,
      importance,
      expiresAt,
      attributes: current.attributes,
    };
    await call("store", { ...kept, memoryId: idFor(values), text: values.text, factId, sourceId, ticket });
  }
  async function replace(values: Values): Promise<void> {
    const { text, reference } = values;
    // Sent again after a lost reply, it changes nothing and gives a receipt.
    const ifUnchanged = { text: (await isSaved(values)) ? text : memory.text, attributes };
    const { drawn, receipt } = await call("rectifyMemory", {
      tenantId,
      entityId,
      memoryId,
      text,
      reference,
      ifUnchanged,
    });
    note(memory, { rectifications: [receipt, ...(notesOn(memory).rectifications ?? [])] });
    onChanged(
      "The text was replaced.",
      drawn.length > 0 && (
        <Notice
          tone="warn"
          title={`What was drawn from it may repeat the wrong text: ${memoriesCounted(drawn.length)}.`}
        >
          <p>Look for the wrong words in the timeline, and correct or forget each.</p>
        </Notice>
      ),
    );
  }
  async function save(values: Values): Promise<void> {
    if (isReplacing) return replace(values);
    if (!(await isSaved(values))) await saveVersion(values);
    onChanged("Saved as the current version.");
  }
  async function look(values: Values): Promise<string> {
    onChanged();
    return (await isSaved(values))
      ? "The new text is saved."
      : "The new text is not there yet. It is safe to try again.";
  }
  return (
    <Dialog
      {...{ title: "Correct this memory", verb: "Save", work: save, look, onClose }}
      isBlocked={[asTyped(memory.text), ""].includes(asTyped(typed))}
    >
      <label class="field">
        Text
        <textarea
          {...{ name: "text", rows: 5, dir: "auto", defaultValue: memory.text }}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      {mayFollow && (
        <label class="choice">
          <input type="radio" name="how" checked={!isReplacing} onChange={() => setReplacing(false)} />
          It has changed: keep the old text as an earlier version
        </label>
      )}
      <label class="choice">
        <input type="radio" name="how" checked={isReplacing} onChange={() => setReplacing(true)} />
        It was never right: replace the text for good
      </label>
      {isReplacing && (
        <>
          <p class="muted">
            {hasLedger
              ? "The ledger records this. After a restore, its replay removes the memory with the wrong text."
              : "This server keeps no ledger, so a restored backup would bring the wrong text back."}
          </p>
          <Field label="Ticket number" name="reference" required />
        </>
      )}
    </Dialog>
  );
}
