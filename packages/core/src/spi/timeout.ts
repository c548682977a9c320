import { MemoryError } from "./errors.js";

/** Rejects with `UNAVAILABLE` and aborts the signal once `work` has taken `timeoutMs`. `remedy` ends the message. */
export async function withTimeout<T>(
  source: string,
  timeoutMs: number,
  work: (signal: AbortSignal) => Promise<T>,
  remedy = "raise timeoutMs",
): Promise<T> {
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => {
      const error = new MemoryError(
        "UNAVAILABLE",
        `${source} did not answer within ${timeoutMs} ms. Check that it is running, or ${remedy}.`,
      );
      reject(error);
      controller.abort(error);
    }, timeoutMs);
  });
  try {
    return await Promise.race([work(controller.signal), late]);
  } finally {
    clearTimeout(timer);
  }
}
