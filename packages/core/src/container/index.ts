export { describeLadder, type LadderCandidate, type LadderDescription } from "./describe.js";
export type { LadderOptions } from "./ladder.js";
export { CASE_MEMORY_STORE, memoryModule, openStore } from "./open.js";
