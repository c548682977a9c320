import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { idShownAs, shownId, trimmed } from "../format.js";
import { Outcome, useAction } from "./async.js";

/** What was typed, trimmed. A field that was left empty is absent. */
export type Values = Record<string, string | undefined>;

export function Form(props: {
  class?: string;
  onSubmit(values: Values): void;
  children: ComponentChildren;
}): JSX.Element {
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    for (const input of form.querySelectorAll<HTMLInputElement>(".field > input"))
      input.value = trimmed(input.value);
    if (!form.reportValidity()) return;
    const values = [...new FormData(form, event.submitter)].map(([name, value]) => {
      const isId = form.querySelector(`[name="${name}"][data-id]`) !== null;
      return [name, (isId ? idShownAs(String(value)) : String(value)) || undefined];
    });
    props.onSubmit(Object.fromEntries(values));
  }
  // The browser would otherwise keep names and questions for its suggestions.
  return (
    <form class={props.class ?? "fields"} autocomplete="off" onSubmit={submit}>
      {props.children}
    </form>
  );
}

export function Field(props: {
  label: string;
  name: string;
  value?: string;
  /** Suggestions, beside whatever is typed. */
  choices?: string[];
  /** It is shown and typed as `shownId` gives it, so that trimming never turns one id into another. */
  isId?: boolean;
  type?: "date" | "number" | "password" | "search";
  min?: number;
  placeholder?: string;
  required?: boolean;
  wide?: boolean;
  onInput?(value: string): void;
}): JSX.Element {
  const { label, value: given = "", choices, isId, type, wide, onInput, ...attributes } = props;
  const shown = (text: string): string => (isId ? shownId(text) : text);
  const value = shown(given);
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  // What is typed stays until `value` itself changes, as it does on Back.
  useLayoutEffect(() => {
    if (input.current && input.current.value !== value) input.current.value = value;
  }, [value]);
  return (
    <div class={wide ? "field wide" : "field"}>
      <label for={id}>{label}</label>
      <input
        {...{ ...attributes, id, type: type as "text", list: choices && `${id}-choices` }}
        ref={input}
        data-id={isId}
        dir="auto"
        spellcheck={false}
        onInput={(event) => onInput?.(event.currentTarget.value)}
      />
      {choices && (
        <datalist id={`${id}-choices`}>
          {choices.map((choice) => (
            <option key={choice} value={shown(choice)} />
          ))}
        </datalist>
      )}
    </div>
  );
}

/** Gives the same id for the same values, so that sending them again makes no second record. */
export function useRequestId(): (values: Values) => string {
  const ids = useRef(new Map<string, string>()).current;
  return (values) => {
    const request = JSON.stringify(values);
    // Browsers withhold `randomUUID` from a page that is served without TLS.
    const id =
      ids.get(request) ??
      crypto.getRandomValues(new BigUint64Array(2)).reduce((hex, part) => hex + part.toString(16), "");
    ids.set(request, id);
    return id;
  };
}

/** A modal form. It stays open while its work runs, which cannot be called off, and with what was typed if that fails. */
export function Dialog(props: {
  title: string;
  verb: string;
  isDangerous?: boolean;
  isBlocked?: boolean;
  work(values: Values): Promise<unknown>;
  /** Says how things stand after work that got no answer, and has the page read them anew. */
  look(values: Values): Promise<string>;
  onClose(): void;
  children: ComponentChildren;
}): JSX.Element {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  const isWorking = useRef(false);
  const show = (): void => dialog.current?.showModal();
  useLayoutEffect(show, []);
  const submit = (values: Values): void =>
    action.run(
      async () => {
        isWorking.current = true;
        try {
          await props.work(values);
        } finally {
          isWorking.current = false;
        }
        dialog.current?.close();
      },
      () => props.look(values),
    );
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={() => (isWorking.current ? show() : props.onClose())}>
      <Form class="stack" onSubmit={submit}>
        <h2 id={id}>{props.title}</h2>
        {props.children}
        <Outcome of={action} doing="Working" />
        <div class="actions end">
          <button type="button" disabled={action.isBusy} onClick={() => dialog.current?.close()}>
            {action.found === undefined ? "Cancel" : "Close"}
          </button>
          <button type="submit" class={props.isDangerous ? "danger" : "primary"} disabled={props.isBlocked}>
            {props.verb}
          </button>
        </div>
      </Form>
    </dialog>
  );
}
