/**
 * Asks a query for all that an agent's prompt is made from: beside each match its exchange and the facts drawn from
 * that, and the statements below. It serves `@casemem/agents`, and may change in any release.
 */
export interface Gather {
  /** The most statements that follow a match on the same subject. */
  later: number;
  /** The most facts, and statements that last, whatever the question. */
  lasting: number;
  /** If the scopes have fewer memories than this, all of them come, marked `isOfWhole`. */
  wholeBelow?: number;
  /** The values of `attributes.kind` that those and the matches are chosen among. */
  kinds?: readonly string[];
}

/** Why a memory answers `gather`, beside the `score` that it has if it is a match. */
export interface Gathered {
  /** Its weight as a later statement, and as one that lasts. */
  later?: number;
  lasting?: number;
  isOfWhole?: boolean;
  /** The message before it in its case, if that is in the answer too. */
  previousId?: string;
  /** Rises with each write of its entity, and so orders the memories of one instant. */
  order?: number;
}
