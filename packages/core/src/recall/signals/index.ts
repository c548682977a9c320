import type { Signal } from "../board.js";
import { caseTopic } from "./case-topic.js";
import { date } from "./date.js";
import { answerKind, role, stance } from "./form.js";
import { novelty } from "./novelty.js";
import { period } from "./period.js";
import { similarity } from "./similarity.js";
import { speaker } from "./speaker.js";

/** In the order in which `explain` shows them, with those that add first. A new signal needs a place here and nothing else. */
export const SIGNALS: readonly Signal[] = [
  caseTopic,
  date,
  period,
  similarity,
  speaker,
  role,
  stance,
  answerKind,
  novelty,
];
