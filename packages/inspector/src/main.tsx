import { type JSX, render } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { apiWith } from "./api.js";
import { dropNotes } from "./notes.js";
import { claimEntry, clearEntry, go, type Route, useRoute } from "./route.js";
import { SessionContext, sessionOf } from "./session.js";
import { Shell } from "./shell.js";
import { Loaded, Problem, useLoad } from "./ui/async.js";
import { Field, Form } from "./ui/forms.js";

/** In `sessionStorage`, which outlasts a reload and ends with the tab. */
const KEY = "casemem.key";
/** Anything else could not go in a header. */
const KEY_FORM = /^[\w.-]+$/;

const KEY_COMMAND = "casemem keys create \\\n  --tenant acme --can read,list";

function SignIn({ problem, signIn }: { problem?: string; signIn(key: string): void }): JSX.Element {
  return (
    <main class="sign-in">
      <Form class="card stack" onSubmit={({ key = "" }) => signIn(key)}>
        <h1 class="brand">casemem</h1>
        <p>See what is remembered about a person, why it was recalled, and that it is gone.</p>
        <Field label="Key" name="key" type="password" required />
        {problem && <Problem message={problem} />}
        <button type="submit" class="primary">
          Sign in
        </button>
        <p class="muted">The key stays in this tab. To make one:</p>
        <pre>{KEY_COMMAND}</pre>
      </Form>
    </main>
  );
}

function SignedIn(props: {
  apiKey: string;
  route: Route;
  onRefused(message: string): void;
  signOut(): void;
}): JSX.Element {
  const { route, signOut } = props;
  const [ending] = useState(() => new AbortController());
  useLayoutEffect(() => () => ending.abort(), []);
  const api = apiWith(props.apiKey, ending.signal, props.onRefused);
  const described = useLoad((signal) => api.call("describe", {}, signal), []);
  const isAnothers = described.done !== undefined && !claimEntry(described.done.value.key.tenantId);
  useLayoutEffect(() => {
    if (isAnothers) clearEntry();
  });
  if (!described.done || isAnothers)
    return (
      <main class="sign-in">
        <Loaded from={described} doing="Signing in">
          {() => null}
        </Loaded>
      </main>
    );
  return (
    <SessionContext.Provider value={sessionOf(api, described.done.value, route)}>
      <Shell signOut={signOut} />
    </SessionContext.Provider>
  );
}

function App(): JSX.Element {
  const { key: linked, ...route } = useRoute();
  const [key, setKey] = useState(sessionStorage.getItem(KEY));
  const [problem, setProblem] = useState<string>();
  function forgetKey(reason?: string): void {
    sessionStorage.removeItem(KEY);
    dropNotes();
    setKey(null);
    setProblem(reason);
  }
  function signIn(given: string): void {
    if (KEY_FORM.test(given)) {
      if (given !== key) dropNotes();
      sessionStorage.setItem(KEY, given);
      setKey(given);
    } else forgetKey("That is not a key. Paste it whole, and nothing else.");
  }
  function signOut(): void {
    forgetKey();
    clearEntry();
  }
  useLayoutEffect(() => {
    if (linked === undefined) return;
    signIn(linked);
    history.replaceState(null, "");
    go(route, { replace: true });
  }, [linked]);
  if (key === null) return <SignIn problem={problem} signIn={signIn} />;
  return <SignedIn key={key} apiKey={key} onRefused={forgetKey} route={route} signOut={signOut} />;
}

render(<App />, document.body);
