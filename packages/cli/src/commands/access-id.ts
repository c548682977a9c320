import { accessId } from "@casemem/server";
import type { GlobalFlags } from "../flags.js";
import { serverSecret } from "../secret.js";
import { printResult } from "../terminal.js";

export async function printAccessId(
  flags: GlobalFlags & { tenant: string },
  entityId: string,
): Promise<void> {
  const id = accessId({ tenantId: flags.tenant, entityId }, { secret: serverSecret({ create: false }) });
  printResult(flags, { accessId: id }, [id]);
}
