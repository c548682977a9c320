import { AsyncLocalStorage } from "node:async_hooks";
import { ambientPrincipal, isMemoryError, MemoryError, redactError, withTimeout } from "@casemem/core";
import type { MemoryAdapter, MemoryScope, MemoryTurn, RecallResult, SaveReceipt } from "./adapter.js";
import { entityOfScope } from "./scope.js";
import { erasuresSince, type Mark, markNow, runTurn } from "./turns.js";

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
  /** How long the chat waits for a recall or a save. Defaults to 3,000. */
  timeoutMs?: number;
  onRecall?: (event: { scope: MemoryScope; query: string; result: RecallResult }) => unknown;
  onSave?: (event: { scope: MemoryScope; turn: MemoryTurn; receipts: SaveReceipt[] }) => unknown;
  /** Told of every failure, since none breaks the chat. Defaults to a process warning. */
  onError?: (error: unknown, failure: MemoryFailure) => unknown;
}

/** On an adapter of ours: who its store would act as now. */
export const PRINCIPAL_OF: unique symbol = Symbol("casemem.principalOf");

/** Names a step of a turn by its content. The caller is part of it, as two tenants can have equal scopes. */
export function stepKey(
  { adapter }: ChatMemoryOptions,
  { tenantId, userId, threadId }: MemoryScope,
  user: string | undefined,
  toolCallIds: readonly string[],
): unknown[] {
  const caller = (adapter as { [PRINCIPAL_OF]?: () => unknown })[PRINCIPAL_OF]?.() ?? ambientPrincipal();
  return [caller, tenantId, userId, threadId, user, toolCallIds.toSorted()];
}

function describe(error: unknown): string {
  return isMemoryError(error) ? error.message : redactError(error).name;
}

export function report({ onError }: ChatMemoryOptions, error: unknown, failure: MemoryFailure): void {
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

export function checkChatOptions({ adapter, role = "recall+save", timeoutMs = 1 }: ChatMemoryOptions): void {
  const problem = [
    (typeof adapter?.recall !== "function" || typeof adapter.save !== "function") &&
      "adapter must have recall and save, as agentMemory(store) does",
    role !== "recall+save" && role !== "save-only" && 'role must be "recall+save" or "save-only"',
    !(timeoutMs > 0 && timeoutMs < 2 ** 31) && "timeoutMs must be a positive number of milliseconds",
  ].find(Boolean);
  if (problem) throw new MemoryError("BAD_CONFIG", `${problem}.`);
}

/** One turn of a chat, from its first model call to its save. No method rejects. */
export class ChatTurn {
  readonly #options: ChatMemoryOptions;
  /** Restores the context in which the turn began, and with it the principal. */
  readonly #resume = runTurn(() => AsyncLocalStorage.snapshot());
  #recalled: { at: Mark; query: string; prompt: string } | undefined;

  constructor(options: ChatMemoryOptions) {
    this.#options = options;
  }

  /** The prompt to add. Later steps of the turn reuse it, unless an erasure may have touched it. */
  async recall(scope: MemoryScope, query = ""): Promise<string> {
    const { adapter, role, onRecall } = this.#options;
    if (role === "save-only" || query.trim() === "") return "";
    if (this.#recalled?.query === query && !touchedSince(this.#recalled.at, scope))
      return this.#recalled.prompt;
    const at = markNow();
    const result = await degrading(this.#options, { phase: "recall", scope }, () =>
      this.#resume(() => adapter.recall(scope, query)),
    );
    this.#recalled = { at, query, prompt: result?.systemPrompt ?? "" };
    if (result) await this.#notify(scope, () => onRecall?.({ scope, query, result }));
    return this.#recalled.prompt;
  }

  /** With no message from the user there is no turn. One without text, such as a picture, is `""`. */
  async save(scope: MemoryScope, user: string | undefined, assistant: string): Promise<void> {
    const { adapter, onSave } = this.#options;
    if (user === undefined || (user + assistant).trim() === "") return;
    const turn = { user, assistant };
    const failure = { phase: "save", scope } as const;
    const saved = await degrading(this.#options, failure, async () => {
      const receipts = await this.#resume(() => adapter.save(scope, turn));
      for (const { ok, erased, error = "The save failed." } of receipts) {
        if (!ok && !erased) report(this.#options, new MemoryError("UNAVAILABLE", error), failure);
      }
      return receipts;
    });
    const receipts = saved ?? [{ ok: false, error: "The save failed or took too long." }];
    await this.#notify(scope, () => onSave?.({ scope, turn, receipts }));
  }

  #notify(scope: MemoryScope, callback: () => unknown): Promise<unknown> {
    return degrading(this.#options, { phase: "callback", scope }, () => this.#resume(callback));
  }
}

function touchedSince(mark: Mark, scope: MemoryScope): boolean {
  const entity = entityOfScope(scope);
  for (const [{ entityId = entity }] of erasuresSince(mark)) if (entityId === entity) return true;
  return false;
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
