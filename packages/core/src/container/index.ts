export { describeLadder, type LadderCandidate, type LadderDescription } from "./describe.js";
export type { LadderOptions } from "./ladder.js";
export { CASE_MEMORY_STORE, MEMORY_BACKEND, memoryModule, openStore } from "./module.js";
