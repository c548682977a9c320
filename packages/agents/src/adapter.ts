/** Whose memory a turn uses. Take `tenantId` and `userId` from the server's own authentication. */
export interface MemoryScope {
  threadId: string;
  userId?: string;
  tenantId?: string;
}

export interface MemoryTurn {
  user: string;
  assistant: string;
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
  role?: "user" | "assistant";
  kind?: MemoryKind;
  score: number;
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
  /** Set when the turn was dropped because its user was erased while it ran. */
  erased?: true;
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
  recall(scope: MemoryScope, query: string): Promise<RecallResult>;
  save(scope: MemoryScope, turn: MemoryTurn): Promise<SaveReceipt[]>;
  inspect?(scope: MemoryScope): Promise<MemorySnapshot>;
  listFacts?(scope: MemoryScope): Promise<MemoryFact[]>;
}
