// Shared by casemem's own packages, which are released together. No part of the public API.

export {
  type ExplainRequest,
  explainRecall,
  REASONS,
  type RecallExplanation,
  type Verdict,
} from "./explain.js";
export { type McpTool, mcpTools } from "./mcp-tools.js";
export { masking } from "./secrets.js";
