import { z } from "zod";
import { type Files, LONGEST_PATH, type MemoryFile, missing, Refused, within } from "./files.js";

const ROOT = "/memories";

/** No path reaches a disk. It is checked so that a file has one name, which cannot forge a line of a listing. */
const anyPath = z
  .string()
  .max(LONGEST_PATH)
  .transform((path) => path.normalize().replace(/\/+/g, "/").replace(/\/$/, ""))
  .refine((path) => `${path}/`.startsWith(`${ROOT}/`), `must be in ${ROOT}`)
  .refine(
    (path) => !/\/\.\.?(?:\/|$)|[\\\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/u.test(path),
    'must have no "." or ".." step, backslash or control character',
  );
const innerPath = anyPath.refine(
  (path) => path !== ROOT,
  `must be inside ${ROOT}, and not that directory itself`,
);

const COMMAND = z.discriminatedUnion("command", [
  z.object({ command: z.literal("view"), path: anyPath, view_range: z.tuple([z.int(), z.int()]).nullish() }),
  z.object({ command: z.literal("create"), path: innerPath, file_text: z.string() }),
  z.object({
    command: z.literal("str_replace"),
    path: innerPath,
    old_str: z.string().min(1),
    new_str: z.string().default(""),
  }),
  z.object({
    command: z.literal("insert"),
    path: innerPath,
    insert_line: z.int().min(0),
    insert_text: z.string(),
  }),
  z.object({ command: z.literal("delete"), path: innerPath }),
  z.object({ command: z.literal("rename"), old_path: innerPath, new_path: innerPath }),
]);

/** The SDK passes on whatever the model wrote. */
function checkCommand(input: unknown): z.infer<typeof COMMAND> {
  const { data, error } = COMMAND.safeParse(input);
  if (data) return data;
  throw new Refused(error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("\n"));
}

/** The folder and two levels below it, each with the bytes that it holds. */
function listing(folder: string, files: MemoryFile[]): string {
  const sizes = new Map([[`${folder}/`, 0]]);
  for (const { path, text } of files) {
    const steps = path.slice(folder.length + 1).split(/(?<=\/)/);
    for (const shown of new Set([0, 1, 2].map((depth) => `${folder}/${steps.slice(0, depth).join("")}`)))
      sizes.set(shown, (sizes.get(shown) ?? 0) + Buffer.byteLength(text));
  }
  const lines = [...sizes.keys()].sort().map((path) => `${sizes.get(path)}B\t${path}`);
  return [`Files and directories in ${folder}, two levels deep:`, ...lines].join("\n");
}

function numbered({ path, text }: MemoryFile, [first, last]: [number, number]): string {
  const lines = text.split("\n").map((line, at) => `${String(at + 1).padStart(6)}\t${line}`);
  const shown = lines.slice(Math.max(first, 1) - 1, last === -1 ? undefined : Math.max(last, 0));
  if (shown.length === 0)
    throw new Refused(`view_range is outside ${path}, which has lines 1 to ${lines.length}.`);
  return [`${path}, with line numbers:`, ...shown].join("\n");
}

function replaced(text: string, old: string, by: string): string {
  const at = text.indexOf(old);
  if (at === -1) throw new Refused("Nothing was replaced: old_str is not in the file, exactly as given.");
  if (text.includes(old, at + 1))
    throw new Refused(
      "Nothing was replaced: old_str is in the file more than once. Give more of the text around it.",
    );
  return text.slice(0, at) + by + text.slice(at + old.length);
}

function inserted(text: string, after: number, added: string): string {
  const lines = text.split("\n");
  if (after > lines.length) throw new Refused(`insert_line must be from 0 to ${lines.length}.`);
  return lines.toSpliced(after, 0, added.replace(/\n$/, "")).join("\n");
}

/** Resolves to what the model is told. */
export async function carryOut(
  input: unknown,
  files: Files,
  mask: (text: string) => string,
): Promise<string> {
  const command = checkCommand(input);
  // The model must know that the file differs from what it wrote, or its next `str_replace` would miss.
  let note = "";
  function masked(text: string): string {
    const kept = mask(text);
    note = kept === text ? "" : " A credential or card number in it was masked.";
    return kept;
  }

  switch (command.command) {
    case "view": {
      const { path, view_range } = command;
      const found = within(await files.list(), path);
      const file = found.find((each) => each.path === path);
      if (file) return numbered(file, view_range ?? [1, -1]);
      if (found.length === 0 && path !== ROOT) throw missing(path);
      return listing(path, found);
    }
    case "create":
      await files.create(command.path, masked(command.file_text));
      return `Created ${command.path}.${note}`;
    case "str_replace":
      await files.edit(command.path, (text) => masked(replaced(text, command.old_str, command.new_str)));
      return `Edited ${command.path}.${note}`;
    case "insert":
      await files.edit(command.path, (text) =>
        masked(inserted(text, command.insert_line, command.insert_text)),
      );
      return `Edited ${command.path}.${note}`;
    case "delete":
      await files.delete(command.path);
      return `Deleted ${command.path}.`;
    case "rename":
      await files.rename(command.old_path, command.new_path);
      return `Renamed ${command.old_path} to ${command.new_path}.`;
  }
}
