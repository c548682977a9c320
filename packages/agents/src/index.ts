export type * from "./adapter.js";
export { type AgentMemory, type AgentMemoryOptions, agentMemory } from "./agent-memory.js";
export type { ChatMemoryOptions, MemoryFailure } from "./chat-options.js";
export type { ExtractContext, ExtractedFact, Extractor } from "./facts/extraction.js";
export { type ModelExtractorOptions, modelExtractor } from "./facts/model-extractor.js";
export type { IncludedPlace } from "./recall/options.js";
export type { ScopeOptions } from "./scope.js";
export { quote } from "./text.js";
export { runTurn } from "./turns.js";
