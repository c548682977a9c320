import { AsyncLocalStorage } from "node:async_hooks";
import { ambientPrincipal, MemoryError } from "@casemem/core";
import { erasedSince, type Moment, thisMoment } from "@casemem/core/internal";
import type {
  ChatMessage,
  MemoryScope,
  RecalledItem,
  RecallResult,
  SaveReceipt,
  ToolResult,
} from "./adapter.js";
import { type ChatMemoryOptions, degrading, report } from "./chat-options.js";
import { Fence } from "./fence.js";
import { ownOf } from "./own-adapter.js";
import { entityOfScope, isId } from "./scope.js";
import type { StepContext, StepRecallContext } from "./turn-messages.js";
import { behindFence, currentFence } from "./turns.js";
import { claim, receive, type UserMessages } from "./user-messages.js";

/** Nothing waits for an extraction, but one that hangs must still be reported. */
const DEFERRED_TIMEOUT_MS = 300_000;
const FAILED: SaveReceipt = { ok: false, error: "The save failed or took too long." };

/** How a turn ended. */
export interface Ending {
  assistant: string;
  /** Those of every tool. */
  results?: ToolResult[];
  /** It began in an earlier request, which may have gone to another process. */
  isResumed?: boolean;
}

/** Names a step of a turn by its content. The caller is part of it, as two tenants can have equal scopes. */
export function stepKey(
  { adapter }: ChatMemoryOptions,
  { tenantId, userId, threadId }: MemoryScope,
  user: string | undefined,
  toolCallIds: readonly string[],
): unknown[] {
  const caller = ownOf(adapter)?.principal() ?? ambientPrincipal();
  return [caller, tenantId, userId, threadId, user, toolCallIds.toSorted()];
}

/** One turn of a chat, from its first model call to its save. No method rejects. */
export class ChatTurn {
  readonly #options: ChatMemoryOptions;
  readonly #fence = currentFence() ?? new Fence();
  /** Restores the context in which the turn began, and with it the principal. */
  readonly #resume = behindFence(this.#fence, () => AsyncLocalStorage.snapshot());
  #recalled:
    | { at: Moment; query: string; result?: RecallResult; entities: (string | undefined)[] }
    | undefined;
  #messages: UserMessages | undefined;
  #savingLeading: Promise<void> | undefined;
  #ownsMessage: boolean | undefined;
  #isUserSaved = false;
  #opening: StepContext["opening"];
  #hasOpeningFailed = false;
  #signal: { from: AbortSignal; onAbort(): void } | undefined;

  constructor(options: ChatMemoryOptions) {
    this.#options = options;
  }

  /** Takes the chat with which the turn begins, so that no message is lost if the user has sent several in a row. */
  receive(scope: MemoryScope, chat: ChatMessage[]): void {
    const asked = chat.slice(0, chat.findLastIndex(({ role }) => role === "user") + 1);
    if (this.#messages || asked.length === 0) return;
    const thread = this.#resume(() => stepKey(this.#options, scope, undefined, []));
    this.#messages = receive(this.#options.adapter, thread, asked, this.#fence);
  }

  /** For a turn that may not recall: from now on, an erasure in any process stops its save. */
  async enter(scope: MemoryScope): Promise<void> {
    const enter = ownOf(this.#options.adapter)?.enterTurn;
    // Whatever fails here fails the save too, and is reported then.
    const quietly = { ...this.#options, onError() {} };
    if (enter) await degrading(quietly, { phase: "save", scope }, () => this.#resume(() => enter(scope)));
  }

  /** The prompt to add. Later steps of the turn reuse it, unless an erasure may have touched it. */
  async recall(
    scope: MemoryScope,
    query: string | undefined,
    earlier: ChatMessage[],
    isResumed: boolean,
  ): Promise<string> {
    const { adapter, role, onRecall } = this.#options;
    if (role === "save-only" || !query?.trim()) return this.enter(scope).then(() => "");
    if (this.#recalled?.query === query && !touchedSince(this.#recalled.at, this.#recalled.entities))
      return this.recalled?.systemPrompt ?? "";
    const at = thisMoment();
    const context: StepRecallContext = { earlier, ...(isResumed && { isMessageSaved: true }) };
    const result = await degrading(this.#options, { phase: "recall", scope }, () =>
      this.#resume(() => adapter.recall(scope, query, context)),
    );
    const shared = result?.fragments?.map((item) => (item as Partial<RecalledItem>).sharedBy) ?? [];
    const entities = [entityOfScope(scope), ...shared];
    this.#recalled = { at, query, result, entities };
    if (result) await this.#notify(scope, () => onRecall?.({ scope, query, result }));
    return this.recalled?.systemPrompt ?? "";
  }

  /** All that the adapter gave to the last recall. */
  get recalled(): RecallResult | undefined {
    return this.#recalled?.result;
  }

  /**
   * For a turn that stops at a tool call. Nothing tells whether it will go on, so the user's message is stored now.
   * Any other adapter than ours is promised one save a turn, and so goes without.
   */
  async pause(scope: MemoryScope, user: string | undefined, isResumed: boolean): Promise<void> {
    const { adapter } = this.#options;
    if (user === undefined || this.#opening || ownOf(adapter)?.save !== adapter.save) return;
    const leading = this.#saveLeading(scope);
    if (!user.trim() || !this.#mustSaveMessage()) return leading;
    const context: StepContext = { isOpening: true, opening: this.#openingIf(isResumed) };
    const save = () => this.#resume(() => adapter.save(scope, { user, assistant: "" }, context));
    const saving = leading ? leading.then(save) : save();
    this.#opening = saving.then(
      ([receipt]) => receipt?.memoryIds,
      () => undefined,
    );
    this.#hasOpeningFailed = !(await degrading(this.#options, { phase: "save", scope }, () => saving));
  }

  /** With no message from the user there is no turn. One without text, such as a picture, is `""`. */
  async save(scope: MemoryScope, user: string | undefined, ending: Ending): Promise<void> {
    this.ignoreAbort();
    if (user === undefined) return;
    const { adapter, onSave, tools: wanted } = this.#options;
    const { assistant, results = [], isResumed = false } = ending;
    const tools = results.filter(
      ({ name, output }) =>
        (Array.isArray(wanted) ? wanted.includes(name) : wanted) && isId(name) && isId(output),
    );
    const turn = { user: this.#mustSaveMessage() ? user : "", assistant, ...(tools.length > 0 && { tools }) };
    const leading = this.#saveLeading(scope);
    if ((turn.user + assistant).trim() === "" && !turn.tools) return leading;
    this.#isUserSaved = true;
    if (leading) await leading;
    let deferred: Promise<SaveReceipt[]> | undefined;
    const defer = (receipts: Promise<SaveReceipt[]>): void => {
      deferred = this.#receipts(scope, () => receipts, { timeoutMs: DEFERRED_TIMEOUT_MS });
      this.#goOn(
        scope,
        deferred.then(async (later) => tell([...(await saved), ...later])),
      );
    };
    const tell = (receipts: SaveReceipt[]) =>
      this.#notify(scope, () => onSave?.({ scope, turn: ownOf(adapter)?.asSaved(turn) ?? turn, receipts }));
    const opening = this.#openingIf(isResumed);
    const context: StepContext = { defer, ...(opening && { opening }) };
    // A turn's two steps are one save, whose failure is reported once.
    const quietly = this.#hasOpeningFailed ? { onError() {} } : {};
    const saved = this.#receipts(scope, () => adapter.save(scope, turn, context), quietly);
    const receipts = await saved;
    if (deferred === undefined) await tell(receipts);
  }

  /** Keeps the user's message of a turn that was stopped. Half a reply could mislead, and is dropped. */
  stop(scope: MemoryScope, user: string | undefined, isResumed: boolean): Promise<void> {
    const saved = this.save(scope, user, { assistant: "", isResumed });
    this.#goOn(scope, saved);
    return saved;
  }

  /** Until the turn is saved, or is given another signal. */
  stopOnAbort(from: AbortSignal | undefined, stop: () => Promise<void>): void {
    this.ignoreAbort();
    if (from === undefined) return;
    this.#signal = { from, onAbort: () => void stop() };
    if (from.aborted) this.#signal.onAbort();
    else from.addEventListener("abort", this.#signal.onAbort);
  }

  ignoreAbort(): void {
    this.#signal?.from.removeEventListener("abort", this.#signal.onAbort);
  }

  /** False too if a later request has brought the message again, and saved it first. */
  #mustSaveMessage(): boolean {
    this.#ownsMessage ??= this.#messages === undefined || claim(this.#messages.last);
    return this.#ownsMessage && !this.#isUserSaved;
  }

  /** Saves each message before the user's last as a turn with no reply. With none, there is nothing to wait for. */
  #saveLeading(scope: MemoryScope): Promise<void> | undefined {
    const { leading = [], hasPast = false } = this.#messages ?? {};
    const claimed = leading.filter(({ arrival }) => claim(arrival));
    if (claimed.length === 0) return this.#savingLeading;
    const saveAll = async (): Promise<void> => {
      const texts = leading.map(({ text }) => text);
      const settled = await ownOf(this.#options.adapter)?.countSettled(scope, texts, hasPast);
      for (const { text, arrival } of leading.slice(settled).filter((each) => claimed.includes(each))) {
        const turn = behindFence(arrival.fence, () => new ChatTurn(this.#options));
        await turn.save(scope, text, { assistant: "" });
      }
    };
    this.#savingLeading = degrading(this.#options, { phase: "save", scope }, () => this.#resume(saveAll));
    return this.#savingLeading;
  }

  #openingIf(isResumed: boolean): StepContext["opening"] {
    const mayBeStored = isResumed || this.#messages?.isRetry;
    return this.#opening ?? (mayBeStored ? Promise.resolve(undefined) : undefined);
  }

  /** The receipts of `work`, with every failure among them reported. */
  async #receipts(
    scope: MemoryScope,
    work: () => Promise<SaveReceipt[]>,
    overrides: Partial<ChatMemoryOptions>,
  ): Promise<SaveReceipt[]> {
    const failure = { phase: "save", scope } as const;
    const options = { ...this.#options, ...overrides };
    const saved = await degrading(options, failure, async () => {
      const receipts = await this.#resume(work);
      for (const { ok, erased, restricted, error = "The save failed." } of receipts) {
        if (!ok && !erased && !restricted) report(options, new MemoryError("UNAVAILABLE", error), failure);
      }
      return receipts;
    });
    return saved ?? [{ ...FAILED }];
  }

  #goOn(scope: MemoryScope, work: Promise<void>): void {
    void this.#notify(scope, () => void this.#options.waitUntil?.(work));
  }

  async #notify(scope: MemoryScope, callback: () => unknown): Promise<void> {
    await degrading(this.#options, { phase: "callback", scope }, () => this.#resume(callback));
  }
}

function touchedSince(moment: Moment, entities: (string | undefined)[]): boolean {
  for (const { entityId } of erasedSince(moment))
    if (entityId === undefined || entities.includes(entityId)) return true;
  return false;
}
