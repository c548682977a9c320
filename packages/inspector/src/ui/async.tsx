import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Unanswered } from "../failures.js";

export interface Loading<T> {
  /** `at` is when it was asked for. */
  done?: { value: T; at: string };
  error?: string;
  reload(): void;
}

/** Loads again when `inputs` change, and never gives the result of other inputs. A reload keeps the last one meanwhile. */
export function useLoad<T>(load: (signal: AbortSignal) => Promise<T>, inputs: unknown[]): Loading<T> {
  const key = JSON.stringify(inputs);
  const [round, setRound] = useState(0);
  const [state, setState] = useState<Omit<Loading<T>, "reload"> & { key?: string }>({});
  useEffect(() => {
    const stopper = new AbortController();
    const { signal } = stopper;
    const at = new Date().toISOString();
    load(signal).then(
      (value) => signal.aborted || setState({ key, done: { value, at } }),
      (error: Error) => signal.aborted || setState({ key, error: error.message }),
    );
    return () => stopper.abort();
  }, [key, round]);
  function reload(): void {
    setState(({ error: _cleared, ...rest }) => rest);
    setRound((last) => last + 1);
  }
  return { ...(state.key === key && state), reload };
}

export interface Action {
  isBusy: boolean;
  error?: string;
  /** What a fresh look found, after a change that got no answer. */
  found?: string;
  /** Work that changes something has a `look`, which says how things stand now. */
  run(work: () => Promise<void>, look?: () => Promise<string>): void;
}

/** For work that runs once at a time, and is never sent again by itself. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false });
  async function run(work: () => Promise<void>, look?: () => Promise<string>): Promise<void> {
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      await work();
      setState({ isBusy: false });
    } catch (error) {
      const found =
        error instanceof Unanswered
          ? await look?.().catch(() => "It could not be checked either. It is safe to try again.")
          : undefined;
      setState({ isBusy: false, error: (error as Error).message, found });
    }
  }
  return { ...state, run };
}

export function Progress({ doing }: { doing: string }): JSX.Element {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((last) => last + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <p class="progress" role="status">
      {doing}… <span aria-hidden="true">{seconds > 1 && `${seconds} s`}</span>
    </p>
  );
}

export function Problem({ message, retry }: { message: string; retry?: () => void }): JSX.Element {
  return (
    <div class="notice bad" role="alert">
      <p>{message}</p>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Loaded<T>(props: {
  from: Loading<T>;
  doing: string;
  children: (value: T) => ComponentChildren;
}): ComponentChildren {
  const { done, error, reload } = props.from;
  if (error !== undefined) return <Problem message={error} retry={reload} />;
  return done ? props.children(done.value) : <Progress doing={props.doing} />;
}

export function Outcome({ of, doing }: { of: Action; doing: string }): JSX.Element | null {
  if (of.isBusy) return <Progress doing={doing} />;
  if (of.found === undefined) return of.error === undefined ? null : <Problem message={of.error} />;
  return (
    <div class="notice warn" role="alert">
      <strong>Outcome unknown</strong>
      <p>No answer confirmed this change. {of.error}</p>
      <p>A fresh look: {of.found}</p>
    </div>
  );
}
