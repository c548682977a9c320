export type * from "./adapter.js";
export {
  type AgentMemory,
  type AgentMemoryOptions,
  agentMemory,
  type ExtractedFact,
} from "./agent-memory.js";
export type { ChatMemoryOptions, MemoryFailure } from "./chat-turn.js";
export { quote } from "./render.js";
export type { ScopeOptions } from "./scope.js";
export { runTurn } from "./turns.js";
