import type { BetaRunnableTool } from "@anthropic-ai/sdk/lib/tools/BetaRunnableTool";
import { type CaseMemoryStore, MemoryError } from "@casemem/core";
import { isHeldConflict } from "@casemem/core/internal";
import { report } from "../chat-options.js";
import { masking } from "../secrets.js";
import { UserDomain, type UserDomainOptions } from "../user-domain.js";
import { carryOut } from "./commands.js";
import { Files, Refused } from "./files.js";

export interface MemoryToolOptions extends UserDomainOptions {
  /** Defaults to `"memory-files"`. */
  domain?: string;
  /** With `false`, credentials and card numbers are saved as they are given. Defaults to `true`. */
  maskSecrets?: boolean;
  /** Told of each failure of the store, of which the model gets no details. Defaults to a process warning. */
  onError?: (error: unknown) => unknown;
}

/** Anthropic's memory tool, for the `tools` of one run of the tool runner. Its files are one user's memories. */
export function memoryTool(store: CaseMemoryStore, options: MemoryToolOptions): BetaRunnableTool<unknown> {
  if (!store.capabilities.has("update"))
    throw new MemoryError("UNSUPPORTED", `The memory tool edits memories, which ${store.backend} cannot do.`);
  const domain = new UserDomain(store, options, "memory-files");
  const files = new Files(store, domain);
  return {
    type: "memory_20250818",
    name: "memory",
    parse: (input) => input,
    async run(input) {
      try {
        // The runner starts all the calls of one reply at once, and a later one may build on an earlier.
        return await domain.inOrder(() => carryOut(input, files, masking(options)));
      } catch (error) {
        if (error instanceof Refused) throw error;
        // The model may repeat an error to the user, who is not to learn of a hold or of the store's address.
        if (isHeldConflict(error)) throw new Refused("The files cannot be changed or deleted at present.");
        report(options, error, {
          phase: (input as { command: string }).command === "view" ? "recall" : "save",
        });
        throw new Refused("The memory is unavailable at present.");
      }
    },
  };
}
