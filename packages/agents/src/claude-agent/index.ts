export { type MemoryHooks, type MemoryHooksOptions, memoryHooks } from "./hooks.js";
export { type MemorySessionStoreOptions, memorySessionStore } from "./session-store.js";
