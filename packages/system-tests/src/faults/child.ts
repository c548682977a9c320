import { type ChildProcess, fork } from "node:child_process";
import { on, once } from "node:events";

/** The built file of a script in this folder, also when this module runs from source. */
export function builtScript(name: string): URL {
  return new URL(`../../dist/faults/${name}.js`, import.meta.url);
}

export interface Child {
  process: ChildProcess;
  /** Its next message. Rejects if it has ended. */
  next<Message>(): Promise<Message>;
  stop(): Promise<void>;
}

export function startChild(name: string, settings: object): Child {
  const child = fork(builtScript(name), [JSON.stringify(settings)], {
    execArgv: ["--expose-gc"],
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  const ended = new AbortController();
  const closed = once(child, "close").then(() => ended.abort(new Error(`The ${name} process ended.`)));
  const messages = on(child, "message", { signal: ended.signal });
  return {
    process: child,
    next: async () => (await messages.next()).value[0],
    async stop() {
      child.kill("SIGKILL");
      await closed;
    },
  };
}

/** In a child: what `startChild` was given. Also makes the child end with its parent. */
export function childSettings<Settings>(): Settings {
  process.on("disconnect", () => process.exit());
  return JSON.parse(process.argv[2] as string);
}
