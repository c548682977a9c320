import { randomUUID } from "node:crypto";
import type { CaseMemoryStore } from "@casemem/core";
import { openStore } from "@casemem/core/container";
import inmem from "@casemem/memory-inmem";
import sqlite from "@casemem/memory-sqlite";

/** Each run is a new thread of one user, so whatever it knows comes from recall. */
export const scope: { userId: string; threadId: string } = { userId: "alice", threadId: randomUUID() };

/** The scripted model. It knows nothing but the system text that it is sent. */
export function scriptedReply(system: string, message: string): string {
  if (!message.endsWith("?")) return "Noted.";
  const codename = /codename is (\w+)/.exec(system)?.[1];
  return codename ? `The codename is ${codename}.` : "I don't know.";
}

/** Answers the message on the command line, with the store that CASEMEM_URL names or else casemem.db. */
export async function answerOnce(
  reply: (store: CaseMemoryStore, message: string) => Promise<string>,
): Promise<void> {
  const message = process.argv.slice(2).join(" ");
  if (message === "") {
    console.error('Give a message, such as "Remember that the project codename is Orchid."');
    process.exitCode = 2;
    return;
  }
  const store = await openStore({ backends: [sqlite, inmem], principal: { tenantId: "acme" } });
  try {
    console.log(await reply(store, message));
  } finally {
    await store.close();
  }
}
