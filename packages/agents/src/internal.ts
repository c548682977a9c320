// Shared by casemem's own packages, which are released together. No part of the public API.

export {
  type ExplainRequest,
  explainRecall,
  REASONS,
  type RecallExplanation,
  type Verdict,
} from "./explain.js";
export { standsOn } from "./facts/grounds.js";
export { drawFacts, type StoredTurn } from "./facts/stored-turn.js";
export { Fence, type Place } from "./fence.js";
export { type McpTool, mcpTools } from "./mcp-tools.js";
export { withoutNoise } from "./noise.js";
export { KINDS } from "./recall/memories.js";
export { placeOf } from "./scope.js";
export { masking } from "./secrets.js";
export { currentSourceOf } from "./stores.js";
export { textAsSaved } from "./turn-messages.js";
export { behindFence, OpenTurns } from "./turns.js";
