export { type AdapterFactory, type ContractAdapter, runMemoryAdapterContract } from "./adapter-contract.js";
export { runCaseMemoryStoreContract } from "./contract/suite.js";
export type { StoreFactory, StoreFixture } from "./contract/trial.js";
