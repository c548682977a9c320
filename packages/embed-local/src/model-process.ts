import { type ChildProcess, fork } from "node:child_process";
import { MemoryError } from "@casemem/core";

/** What the child sends: once when it has loaded, then once for each input. */
export type Reply<Output> = { output: Output } | { failure: string };

interface Job<Input, Output> {
  inputs: Input[];
  outputs: Output[];
  signal: AbortSignal | undefined;
  resolve(outputs: Output[]): void;
  reject(error: unknown): void;
}

function nextReply<Output>(child: ChildProcess): Promise<Reply<Output>> {
  return new Promise((resolve, reject) => {
    const stopListening = () => child.off("message", onReply).off("exit", onEnd).off("error", onEnd);
    function onReply(reply: Reply<Output>): void {
      stopListening();
      resolve(reply);
    }
    function onEnd(reason: Error | number | null, signal?: string): void {
      stopListening();
      const message = `The model's process ended (${signal ?? reason}). The next call starts another.`;
      reject(new MemoryError("UNAVAILABLE", message));
    }
    child.on("message", onReply).on("exit", onEnd).on("error", onEnd);
  });
}

/**
 * Runs a model in a child process, one input at a time. The runtime's calls block their thread, and a worker thread
 * that is inside one aborts the whole process when that exits. The child keeps this process alive only while it has
 * work, and ends with it.
 */
export class ModelProcess<Input, Output> {
  readonly #entry: URL;
  readonly #setup: string;
  readonly #urgent: Job<Input, Output>[] = [];
  readonly #ordinary: Job<Input, Output>[] = [];
  #child: ChildProcess | undefined;
  #working = false;

  /** `script` names a file in `child/`, which is given `setup` as it starts. */
  constructor(script: string, setup: { folder: string }) {
    // The child runs the build even where this file is loaded from source.
    this.#entry = new URL(`../dist/child/${script}`, import.meta.url);
    this.#setup = JSON.stringify(setup);
  }

  /** An urgent call waits only for the one input that is being run, and for other urgent calls. */
  run(
    inputs: Input[],
    { urgent, signal }: { urgent?: boolean; signal?: AbortSignal } = {},
  ): Promise<Output[]> {
    let onAbort: () => void;
    return new Promise<Output[]>((resolve, reject) => {
      onAbort = () => reject(signal?.reason);
      signal?.throwIfAborted();
      signal?.addEventListener("abort", onAbort);
      (urgent ? this.#urgent : this.#ordinary).push({ inputs, outputs: [], signal, resolve, reject });
      if (!this.#working) void this.#work();
    }).finally(() => signal?.removeEventListener("abort", onAbort));
  }

  async #work(): Promise<void> {
    this.#working = true;
    this.#child?.ref();
    for (;;) {
      const queue = this.#urgent.length > 0 ? this.#urgent : this.#ordinary;
      const [job] = queue;
      if (!job) break;
      try {
        job.signal?.throwIfAborted();
        const { inputs, outputs } = job;
        if (outputs.length < inputs.length) outputs.push(await this.#ask(inputs[outputs.length] as Input));
        if (outputs.length < inputs.length) continue;
        job.resolve(outputs);
      } catch (error) {
        job.reject(error);
      }
      queue.shift();
    }
    this.#child?.unref();
    this.#child?.channel?.unref();
    this.#working = false;
  }

  async #ask(input: Input): Promise<Output> {
    const child = this.#child?.connected ? this.#child : await this.#start();
    child.send({ input });
    return this.#outputOf(await nextReply(child));
  }

  async #start(): Promise<ChildProcess> {
    const child = fork(this.#entry, [this.#setup], {
      serialization: "advanced",
      execArgv: [],
      stdio: ["ignore", "ignore", "inherit", "ipc"],
      env: { ...process.env, ORT_DISABLE_TELEMETRY: "1" },
    });
    // A failure reaches the call that is waiting, if there is one, through `nextReply`.
    child.on("error", () => child.kill("SIGKILL"));
    this.#outputOf(await nextReply(child));
    this.#child = child;
    return child;
  }

  #outputOf(reply: Reply<Output>): Output {
    if ("output" in reply) return reply.output;
    throw new MemoryError("BAD_CONFIG", reply.failure);
  }
}
