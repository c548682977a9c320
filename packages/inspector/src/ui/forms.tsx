import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Outcome, useAction } from "./async.js";

/** A field that was left empty is absent. */
export type Values = Record<string, string | undefined>;

export function Form(props: {
  class?: string;
  onSubmit(values: Values): void;
  children: ComponentChildren;
}): JSX.Element {
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const data = new FormData(event.currentTarget as HTMLFormElement, event.submitter);
    props.onSubmit(Object.fromEntries([...data].map(([name, value]) => [name, String(value) || undefined])));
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
  type?: "date" | "number" | "password" | "search";
  min?: number;
  placeholder?: string;
  required?: boolean;
  wide?: boolean;
  onInput?(value: string): void;
}): JSX.Element {
  const { label, value = "", choices, type, wide, onInput, ...attributes } = props;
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
        spellcheck={false}
        onInput={(event) => onInput?.(event.currentTarget.value)}
      />
      {choices && (
        <datalist id={`${id}-choices`}>
          {choices.map((choice) => (
            <option key={choice} value={choice} />
          ))}
        </datalist>
      )}
    </div>
  );
}

/** A modal form. It stays open while its work runs, which cannot be called off, and with what was typed if that fails. */
export function Dialog(props: {
  title: string;
  verb: string;
  isDangerous?: boolean;
  isBlocked?: boolean;
  work(values: Values): Promise<unknown>;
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
    action.run(async () => {
      isWorking.current = true;
      try {
        await props.work(values);
      } finally {
        isWorking.current = false;
      }
      dialog.current?.close();
    });
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={() => (isWorking.current ? show() : props.onClose())}>
      <Form class="stack" onSubmit={submit}>
        <h2 id={id}>{props.title}</h2>
        {props.children}
        <Outcome of={action} doing="Working" />
        <div class="actions end">
          <button type="button" disabled={action.isBusy} onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class={props.isDangerous ? "danger" : "primary"} disabled={props.isBlocked}>
            {props.verb}
          </button>
        </div>
      </Form>
    </dialog>
  );
}
