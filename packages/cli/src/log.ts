import { appendFileSync } from "node:fs";
import { type AccessEvent, MemoryError } from "@casemem/core";
import { serverSecret } from "./secret.js";

const lineOf = (event: string, fields: object): string =>
  `${JSON.stringify({ time: new Date(), event, ...fields })}\n`;

export function log(event: string, fields: object): void {
  process.stderr.write(lineOf(event, fields));
}

type AccessWriter = (event: AccessEvent) => void;

export const logAccess: AccessWriter = ({ at, ...fields }) => log("access", { time: at, ...fields });

/** Appends to the file in `CASEMEM_ACCESS_LOG`, if that is set. It is opened for each line, so it can be rotated. */
export function accessFile(): AccessWriter | undefined {
  const { CASEMEM_ACCESS_LOG: path } = process.env;
  if (path === undefined) return undefined;
  const append = (text: string): void => appendFileSync(path, text, { mode: 0o600 });
  try {
    append("");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new MemoryError("BAD_CONFIG", `Cannot append to the file in CASEMEM_ACCESS_LOG (${code}).`);
  }
  return ({ at, ...fields }) => append(lineOf("access", { time: at, ...fields }));
}

/** The `onAccess` of a command's store. Its lines are like the server's, so one search finds both. */
export async function commandAccess(actorId: string): Promise<AccessWriter | undefined> {
  const write = accessFile();
  if (!write) return undefined;
  const secret = serverSecret({ create: false });
  const { withAccessIds } = await import("@casemem/server/internal");
  return (event) => write({ ...withAccessIds(event, secret), actorId: event.actorId ?? actorId });
}
