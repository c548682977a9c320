export { type AdapterFactory, type ContractAdapter, runMemoryAdapterContract } from "./adapter-contract.js";
export { type ContractOptions, runCaseMemoryStoreContract } from "./contract/suite.js";
export type { Need, StoreFactory, StoreFixture } from "./contract/trial.js";
