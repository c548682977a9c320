export { runCaseMemoryStoreContract } from "./contract/suite.js";
export type { StoreFactory, StoreFixture } from "./contract/trial.js";
