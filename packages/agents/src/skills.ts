import { type CaseMemoryStore, compareUtf8, MemoryError } from "@casemem/core";
import { isId, tenantOf } from "./scope.js";
import { scanAll, unrestricted } from "./stores.js";

export interface SkillMemoryOptions {
  /** Whose record it is: an agent, or a user. */
  entityId: string;
  /** Defaults to the principal's. */
  tenantId?: string;
  /** Defaults to `"skills"`. */
  domain?: string;
}

export interface SkillRank {
  skillId: string;
  attempts: number;
  meanScore: number;
  /** What the order goes by: the lower end of the mean's 95% Wilson interval, which rises with evidence. */
  score: number;
}

export interface SkillMemory {
  /** Stores what happened, in words, with a score from 0 (failed) to 1 (worked). Resolves to the memory's id. */
  record(skillId: string, outcome: string, score: number): Promise<string>;
  /** Every skill on record, best first. */
  rank(): Promise<SkillRank[]>;
}

const Z = 1.96;

function wilsonLowerBound(mean: number, count: number): number {
  const spread = Z * Math.sqrt((mean * (1 - mean)) / count + Z ** 2 / (4 * count ** 2));
  return Math.max(0, (mean + Z ** 2 / (2 * count) - spread) / (1 + Z ** 2 / count));
}

function isScore(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= 1;
}

/** Lets an agent learn which of its skills work. Each outcome is a memory whose case is the skill's id. */
export function skillMemory(store: CaseMemoryStore, options: SkillMemoryOptions): SkillMemory {
  const { entityId, domain = "skills" } = options;
  if (!isId(entityId))
    throw new MemoryError(
      "BAD_CONFIG",
      "skillMemory needs an entityId: the agent or user whose record it is.",
    );
  const where = () => ({ tenantId: tenantOf(store, options.tenantId), entityId, domain });
  return {
    async record(skillId, outcome, score) {
      if (!isId(skillId) || !isId(outcome) || !isScore(score)) {
        throw new MemoryError(
          "INVALID_INPUT",
          "record takes a skill id, an outcome in words and a score from 0 to 1.",
        );
      }
      return store.store({
        ...where(),
        caseId: skillId,
        text: `${skillId}: ${outcome}`,
        attributes: { skillId, score },
      });
    },

    async rank() {
      const totals = new Map<string, { attempts: number; sum: number }>();
      for await (const { attributes } of scanAll(store, { ...where(), ...unrestricted(store) })) {
        const { skillId, score } = attributes;
        if (!isId(skillId) || !isScore(score)) continue;
        const { attempts, sum } = totals.get(skillId) ?? { attempts: 0, sum: 0 };
        totals.set(skillId, { attempts: attempts + 1, sum: sum + score });
      }
      return [...totals]
        .map(([skillId, { attempts, sum }]) => ({
          skillId,
          attempts,
          meanScore: sum / attempts,
          score: wilsonLowerBound(sum / attempts, attempts),
        }))
        .sort((a, b) => b.score - a.score || compareUtf8(a.skillId, b.skillId));
    },
  };
}
