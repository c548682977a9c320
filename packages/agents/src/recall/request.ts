import type { Language, MemoryQuery } from "@casemem/core";
import type { ChatMessage, MemoryKind } from "../adapter.js";

/** Where a query looks. */
export type Reach = Pick<MemoryQuery, "tenantId" | "entityIds" | "domain" | "caseId" | "until">;

/** One recall, with every option settled. `AgentMemoryOptions` explains them. */
export interface RecallRequest {
  own: Reach;
  included: Reach[];
  /** The thread in progress. */
  threadId?: string;
  message: string;
  earlier: readonly ChatMessage[];
  /** The message is in the store already, as after a tool call, and is no memory to recall. */
  isMessageSaved?: boolean;
  topK: number;
  minScore: number;
  kinds?: readonly MemoryKind[];
  maxChars: number;
  profile?: boolean;
  timeZone?: string;
  language?: Language;
}

export const DEFAULTS = { topK: 24, minScore: 0, maxChars: 4000 } as const;

/** No line is shorter, so a budget holds at most this share of its size in lines. */
export const SHORTEST_LINE = 20;
