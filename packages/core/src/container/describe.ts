import type { MemoryError } from "../spi/errors.js";
import { redactUrl } from "../spi/url.js";
import type { LadderOptions } from "./ladder.js";
import { resolveLadder } from "./module.js";

export interface LadderCandidate {
  name: string;
  /** `NaN` for a package that failed to load. */
  priority: number;
  schemes: readonly string[];
  packageName?: string;
  /** Without its password. */
  url?: string;
  /** Why it could not be opened as it is. */
  problem?: string;
}

export interface LadderDescription {
  /** Highest priority first. */
  candidates: LadderCandidate[];
  winner?: string;
  /** The winner's address, without its password. */
  url?: string;
  reason: string;
  /** What keeps the winner from opening, or any backend from winning, short of connecting. */
  error?: MemoryError;
  warnings: string[];
}

/** Reports which backend `openStore` would pick and why, without connecting. */
export async function describeLadder(options: LadderOptions = {}): Promise<LadderDescription> {
  const { rungs, broken, winner, reason, error, warnings } = await resolveLadder(options);
  const candidates = rungs.map((rung): LadderCandidate => {
    const { descriptor, packageName, url, error } = rung.descriptor === winner?.descriptor ? winner : rung;
    const { name, priority, schemes } = descriptor;
    return { name, priority, schemes, packageName, url: url && redactUrl(url), problem: error?.message };
  });
  for (const { packageName, error } of broken) {
    candidates.push({
      name: packageName ?? "unknown",
      priority: Number.NaN,
      schemes: [],
      packageName,
      problem: error.message,
    });
  }
  return {
    candidates,
    winner: winner?.descriptor.name,
    url: winner?.url && redactUrl(winner.url),
    reason,
    error: error ?? winner?.error,
    warnings,
  };
}
