/** Whose memory a turn uses. Take `tenantId` and `userId` from the server's own authentication. */
export interface MemoryScope {
  threadId: string;
  userId?: string;
  tenantId?: string;
}

export interface ToolResult {
  name: string;
  output: string;
}

export interface MemoryTurn {
  user: string;
  assistant: string;
  /** What tools gave on the way to the reply, in order. */
  tools?: ToolResult[];
}

export type MemoryKind = "message" | "summary" | "fact" | "preference";

export interface MemoryFragment {
  text: string;
  source: string;
}

/** A recalled memory. `source` is its id, and `text` is cut to fit the prompt's budget. */
export interface RecalledItem extends MemoryFragment {
  createdAt: Date;
  /** Who said it, for a message. */
  role?: "user" | "assistant" | "tool";
  /** The tool whose result it is. */
  tool?: string;
  kind?: MemoryKind;
  /** Whose words a fact was drawn from. It is no surer than they are. */
  saidBy?: "user" | "assistant" | "tool";
  /** That of the match that brought it, or 0 for a later statement or a line of the profile. */
  score: number;
  /** Set on a message once a fact that was drawn from its exchange has changed. */
  changed?: true;
  /** The entity that it belongs to, if `include` brought it and it is not the user's own. */
  sharedBy?: string;
}

export interface ChatMessage {
  role: "user" | "assistant";
  text: string;
}

export interface RecallContext {
  /** What the request holds before the user's last message. It is not recalled, and a short follow-up is read with it. */
  earlier?: readonly ChatMessage[];
}

export interface SaveContext {
  /** Takes the extraction that is still under way, with its receipts to come, so that `save` need not wait for it. */
  defer?(receipts: Promise<SaveReceipt[]>): void;
}

export interface RecallResult<Fragment = MemoryFragment> {
  /** Empty when nothing is relevant. */
  systemPrompt: string;
  fragments?: Fragment[];
}

export interface SaveReceipt {
  ok: boolean;
  latencyMs?: number;
  error?: string;
  memoryIds?: string[];
  /** Set when the turn was dropped because its user, or the source of its facts, was erased while it ran. */
  erased?: true;
  /** Set when the turn was dropped because a hold restricts its user, domain or thread. */
  restricted?: true;
}

export interface MemorySnapshot {
  takenAt: string;
  data: unknown;
}

export interface MemoryFact {
  id: string;
  text: string;
  source?: string;
  createdAt?: string;
}

/** What the chat integrations need. It has the shape of TanStack AI's `MemoryAdapter`. */
export interface MemoryAdapter {
  readonly id: string;
  recall(scope: MemoryScope, query: string, context?: RecallContext): Promise<RecallResult>;
  save(scope: MemoryScope, turn: MemoryTurn, context?: SaveContext): Promise<SaveReceipt[]>;
  inspect?(scope: MemoryScope): Promise<MemorySnapshot>;
  listFacts?(scope: MemoryScope): Promise<MemoryFact[]>;
}
