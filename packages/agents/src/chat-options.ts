import { isMemoryError, MemoryError, redactError, withTimeout } from "@casemem/core";
import type { MemoryAdapter, MemoryScope, MemoryTurn, RecallResult, SaveReceipt } from "./adapter.js";
import { isId } from "./scope.js";

export interface MemoryFailure {
  phase: "scope" | "recall" | "save" | "history" | "callback";
  /** Absent when the scope itself could not be had. */
  scope?: MemoryScope;
}

/** What every chat integration takes. */
export interface ChatMemoryOptions {
  adapter: MemoryAdapter;
  /** Defaults to `"recall+save"`. */
  role?: "recall+save" | "save-only";
  /** The tools whose results are saved, or `true` for all. Defaults to none, as a result may hold a stranger's text. */
  tools?: readonly string[] | boolean;
  /** How long the chat waits for a recall or a save. Defaults to 3,000. */
  timeoutMs?: number;
  /** Where the prompt goes. With `"last-message"`, all before that message stays cacheable. Defaults to `"system"`. */
  placement?: "system" | "last-message";
  /** Gets work that goes on after the reply, such as extraction, to keep the process alive for. It never rejects. */
  waitUntil?: (work: Promise<void>) => unknown;
  onRecall?: (event: { scope: MemoryScope; query: string; result: RecallResult }) => unknown;
  onSave?: (event: { scope: MemoryScope; turn: MemoryTurn; receipts: SaveReceipt[] }) => unknown;
  /** Told of every failure, since none breaks the chat. Defaults to a process warning. */
  onError?: (error: unknown, failure: MemoryFailure) => unknown;
}

function describe(error: unknown): string {
  return isMemoryError(error) ? error.message : redactError(error).name;
}

export function report(
  { onError }: Pick<ChatMemoryOptions, "onError">,
  error: unknown,
  failure: MemoryFailure,
): void {
  const warn = () =>
    process.emitWarning(`Agent memory failed (${failure.phase}): ${describe(error)}`, "CasememWarning");
  if (onError) (async () => onError(error, failure))().catch(warn);
  else warn();
}

/** The result of `work`, or `undefined` once its failure or delay has been reported. */
export async function degrading<T>(
  options: ChatMemoryOptions,
  failure: MemoryFailure,
  work: () => T | Promise<T>,
): Promise<T | undefined> {
  try {
    return await withTimeout(`Agent memory (${failure.phase})`, options.timeoutMs ?? 3000, async () =>
      work(),
    );
  } catch (error) {
    report(options, error, failure);
    return undefined;
  }
}

export function checkChatOptions({
  adapter,
  role = "recall+save",
  placement = "system",
  timeoutMs = 1,
  tools = [],
}: ChatMemoryOptions): void {
  const problem = [
    (typeof adapter?.recall !== "function" || typeof adapter.save !== "function") &&
      "adapter must have recall and save, as agentMemory(store) does",
    role !== "recall+save" && role !== "save-only" && 'role must be "recall+save" or "save-only"',
    placement !== "system" && placement !== "last-message" && 'placement must be "system" or "last-message"',
    !(typeof tools === "boolean" || (Array.isArray(tools) && tools.every(isId))) &&
      "tools must be a list of the tools' names, or true",
    !(timeoutMs > 0 && timeoutMs < 2 ** 31) && "timeoutMs must be a positive number of milliseconds",
  ].find(Boolean);
  if (problem) throw new MemoryError("BAD_CONFIG", `${problem}.`);
}

/** Resolves a scope option, reporting a function that fails or gives none. */
export function resolveScope<Context>(
  options: ChatMemoryOptions,
  scope: MemoryScope | ((context: Context) => MemoryScope | Promise<MemoryScope>) | undefined,
  context: Context,
): Promise<MemoryScope | undefined> {
  return degrading(options, { phase: "scope" }, async () => {
    const resolved = typeof scope === "function" ? await scope(context) : scope;
    if (!resolved)
      throw new MemoryError("INVALID_INPUT", "The call has no memory scope. Give one with a threadId.");
    return { ...resolved };
  });
}
