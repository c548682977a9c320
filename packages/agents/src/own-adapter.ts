import type { MemoryAdapter, MemoryScope, MemoryTurn } from "./adapter.js";

/** What an adapter of ours offers the integrations, under `OWN_ADAPTER`. */
export interface OwnAdapter {
  /** Who its store would act as now. */
  principal(): unknown;
  /** Takes the current turn's ticket for a scope, as a recall would. */
  enterTurn(scope: MemoryScope): Promise<void>;
  asSaved(turn: MemoryTurn): MemoryTurn;
  /** How many of the user's messages before their last, from the first on, must not be saved now. */
  countSettled(scope: MemoryScope, leading: string[], hasPast: boolean): Promise<number>;
  /** The one that takes a `StepContext`. A wrapper around it may not pass that on. */
  save: MemoryAdapter["save"];
}

export const OWN_ADAPTER: unique symbol = Symbol("casemem.ownAdapter");

export const ownOf = (adapter: MemoryAdapter): OwnAdapter | undefined =>
  (adapter as { [OWN_ADAPTER]?: OwnAdapter })[OWN_ADAPTER];
