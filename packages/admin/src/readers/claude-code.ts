import { z } from "zod";
import { forThisHeap } from "../files/heap.js";
import type { JsonObject } from "../files/json-records.js";
import type { FileRecord } from "../transfer/import-source.js";
import { type JsonReader, type Remarks, shaped } from "./reader.js";
import {
  Content,
  type Message,
  PROGRAM,
  readMessage,
  type Transcript,
  transcriptRecords,
} from "./transcript.js";

const Entry = z.object({
  type: z.string(),
  uuid: z.string().nullish(),
  parentUuid: z.string().nullish(),
  sessionId: z.string().nullish(),
  timestamp: z.string().nullish(),
  message: z.object({ content: Content, model: z.string().nullish() }).nullish(),
});
/** What the user typed while a turn was under way is saved as an attachment. */
const Queued = z.object({
  type: z.literal("queued_command"),
  commandMode: z.literal("prompt").optional(),
  origin: z.object({ kind: z.literal("human") }).optional(),
  isMeta: z.literal(false).optional(),
  prompt: Content,
});

/** Each marks an entry that the program or a subagent wrote in the user's or the assistant's name. */
const PROGRAM_MARKS = ["isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage", "teamName"];
const INSERTED =
  /^\s*(?:<(system-reminder|task-notification|(?:local-)?command-[a-z]+|bash-[a-z]+|ide_[a-z_]+)>.*?<\/\1>\s*)+|^\[Request interrupted by user[^\]]*\]$/s;
const COMMAND = /^\s*(?:<command-message>[^<]*<\/command-message>\s*)?<command-name>([^<]*)<\/command-name>/;
/** A session that has more is read in parts, and a branch that was abandoned across two parts is then kept. */
const MOST_HELD = forThisHeap(8 * 2 ** 20);
const ENTRY_SIZE = 200;

/** A user's text without what a coding agent puts before it. A command with arguments is given as it was typed. */
export function withoutInsertions(text: string): string {
  const command = COMMAND.exec(text)?.[1];
  const given = command && text.split(/<\/?command-args>/)[1]?.trim();
  return given ? `${command} ${given}` : text.replace(INSERTED, "");
}

function messageOf(entry: z.infer<typeof Entry>, fields: JsonObject, remarks: Remarks): Message {
  const queued = Queued.safeParse(fields.attachment).data;
  const isByProgram = PROGRAM_MARKS.some((mark) => fields[mark]) || entry.message?.model === "<synthetic>";
  const role = isByProgram ? PROGRAM : queued ? "user" : entry.message ? entry.type : PROGRAM;
  const { uuid: id, parentUuid: parent, timestamp: time } = entry;
  const content = queued?.prompt ?? entry.message?.content;
  const clean = role === "user" ? withoutInsertions : undefined;
  return readMessage({ id, parent, role, time, content, clean }, remarks);
}

/**
 * Hooks and parallel tool calls fork a turn, and the next question may follow any of its ends. Only a rewind abandons
 * anything, and that starts a turn. So each turn's entries are linked in the order of the file.
 */
function withTurnsInLine(messages: Message[]): Message[] {
  const turns = new Map<Message["id"], { last: Message["id"] }>();
  return messages.map((message) => {
    const { id, parent, role, text } = message;
    const earlier = parent ? turns.get(parent) : undefined;
    const linked = { ...message, parent: earlier?.last ?? parent };
    const startsTurn = role === "user" && text !== "";
    const turn = earlier && !startsTurn ? earlier : { last: id };
    turn.last = id ?? turn.last;
    turns.set(id, turn);
    return linked;
  });
}

/** A line of a Claude Code session. Lines are held until the session ends, since a later one may abandon a branch. */
export function claudeCode(): JsonReader {
  let session: Transcript | undefined;
  let held = 0;

  function* end(remarks: Remarks): Generator<FileRecord> {
    if (session)
      yield* transcriptRecords({ ...session, messages: withTurnsInLine(session.messages) }, remarks);
    [session, held] = [undefined, 0];
  }

  return {
    knows: (fields) =>
      "type" in fields &&
      (session !== undefined || ["sessionId", "leafUuid", "snapshot"].some((field) => field in fields)),
    *read({ line, fields }, remarks) {
      if (!("uuid" in fields || "message" in fields)) return remarks.leaveOut("a session's own records");
      const entry = shaped(Entry, fields, "a line of a Claude Code session");
      const id = entry.sessionId ?? session?.id;
      if (id !== session?.id || held > MOST_HELD) yield* end(remarks);
      const message = messageOf(entry, fields, remarks);
      session ??= { line, id, messages: [] };
      session.messages.push(message);
      held += ENTRY_SIZE + message.text.length;
    },
    end,
  };
}
