import type { Reply } from "../model-process.js";

/** The child's half of `ModelProcess`. `load` gives the function that answers each input. */
export async function serve<Setup extends { folder: string }, Input, Output>(
  load: (setup: Setup) => Promise<(input: Input) => Promise<Output>>,
): Promise<void> {
  const setup: Setup = JSON.parse(process.argv[2] as string);
  // With a callback, sending to a parent that has gone is no error.
  const send = (reply: Reply<Output | undefined>) => process.send?.(reply, () => {});
  const fail = (error: Error) =>
    send({ failure: `The model in ${setup.folder} does not run: ${error.message}` });
  // These reach the whole process group, and a parent that winds down may still have writes to embed.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  try {
    const answer = await load(setup);
    process.on("message", ({ input }: { input: Input }) => {
      answer(input).then((output) => send({ output }), fail);
    });
    send({ output: undefined });
  } catch (error) {
    fail(error as Error);
  }
}
