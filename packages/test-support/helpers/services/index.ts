export * from "./fake-server.js";
export * from "./graphiti.js";
export * from "./hindsight.js";
export * from "./honcho.js";
export * from "./mem0.js";
export * from "./replay.js";
export * from "./service-suite.js";
