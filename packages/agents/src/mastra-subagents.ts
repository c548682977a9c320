import type { RequestContext } from "@mastra/core/request-context";

// Mastra runs a subagent under ids that extend its supervisor's, such as "alice-researcher". Erasing the user would miss
// what was saved under those, and its prompt is a model's words, not the user's.

/** Whom Mastra says that a call is for. Ids that the server has put in the request context win over the call's own. */
export interface MastraCall {
  threadId?: string;
  resourceId?: string;
  requestContext?: RequestContext;
}

interface MemoryConfig {
  readOnly?: boolean;
  lastMessages?: number | false;
  generateTitle?: unknown;
}

/** The call's own memory options. Mastra shows them only if the agent has a `Memory`, or inherits one. */
export function memoryConfigOf(requestContext: RequestContext | undefined): MemoryConfig {
  return (
    (requestContext?.get("MastraMemory") as { memoryConfig?: MemoryConfig } | undefined)?.memoryConfig ?? {}
  );
}

/** Mastra copies a run's request context to its subagents, so the run leaves its ids there. */
const SUPERVISOR = "casemem.supervisor";

export function markAsSupervisor({ threadId, resourceId, requestContext }: MastraCall): void {
  requestContext?.set(SUPERVISOR, { threadId, resourceId });
}

/** Whether it is the call of a subagent whose supervisor saves the turn. */
export function isSupervised({ threadId, resourceId, requestContext }: MastraCall): boolean {
  const above = requestContext?.get(SUPERVISOR) as MastraCall | undefined;
  return Boolean(
    above && threadId?.startsWith(`${above.threadId}-`) && resourceId?.startsWith(`${above.resourceId}-`),
  );
}

const EXTENDED_THREAD = /.-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

/** Equal for "researchAgent", "research-agent" and "Research". */
const plainName = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]|agent$/gu, "");

/**
 * A supervisor with no processor leaves no mark, and Mastra has none of its own. It adds a UUID to the thread, as an
 * application might too. It also adds the subagent's key to the resource, and turns its history and titles off.
 */
export function looksDelegated(
  { threadId = "", resourceId = "", requestContext }: MastraCall,
  agent: { id: string; name: string } | undefined,
): boolean {
  if (!EXTENDED_THREAD.test(threadId)) return false;
  const names = agent ? [agent.id, agent.name].map(plainName) : [];
  const endings = Array.from(resourceId.matchAll(/-(?=(.{1,100})$)/g), ([, ending = ""]) =>
    plainName(ending),
  );
  const { lastMessages, generateTitle } = memoryConfigOf(requestContext);
  return endings.some(
    (ending) => names.includes(ending) || (lastMessages === false && generateTitle === false),
  );
}
