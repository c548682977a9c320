import { setTimeout } from "node:timers/promises";
import { type CaseMemoryStore, isMemoryError, type Memory, type MemoryInput } from "@casemem/core";
import { isHeldConflict } from "@casemem/core/internal";
import type { UserDomain } from "../user-domain.js";

/** A command that cannot be carried out. Its message is for the model, which can try another. */
export class Refused extends Error {}

export interface MemoryFile {
  path: string;
  text: string;
  memory: Memory;
}

// Each command reads all of a user's files, which these two keep to ten million characters.
const MOST_FILES = 200;
const LONGEST_FILE = 50_000;
export const LONGEST_PATH = 256;
const MOST_ATTEMPTS = 12;

const REFUSALS = {
  erased: "This user's memory has been erased. Nothing more can be saved in this conversation.",
  restricted: "Nothing can be saved for this user.",
};

const isWithin = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder}/`);

export const within = (files: MemoryFile[], path: string): MemoryFile[] =>
  files.filter((file) => isWithin(file.path, path));

/** The files that keep anything new from being at `path`: one that is there, inside it, or in place of its folder. */
const inTheWayOf = (files: MemoryFile[], path: string): MemoryFile[] =>
  files.filter((file) => isWithin(file.path, path) || isWithin(path, file.path));

function taken(path: string, by: MemoryFile): Refused {
  return new Refused(
    isWithin(by.path, path)
      ? `${path} already exists.`
      : `${by.path} is a file, so nothing can be inside it.`,
  );
}

export const missing = (path: string): Refused => new Refused(`${path} does not exist.`);

/** A memory's text may not be blank, so that of a blank file is kept in an attribute. */
function contentOf(path: string, text: string): Required<Pick<MemoryInput, "text" | "attributes">> {
  if (text.length > LONGEST_FILE)
    throw new Refused(`A file may have at most ${LONGEST_FILE} characters. Shorten it, or split it.`);
  return text.trim() === ""
    ? { text: "-", attributes: { path, blank: text } }
    : { text, attributes: { path } };
}

/**
 * A user's files. Each is one memory with its path as an attribute, and a folder is there while a file is in it.
 * An edit overwrites, so no earlier text is kept. Every change is safe beside those of other processes.
 */
export class Files {
  readonly #store: CaseMemoryStore;
  readonly #domain: UserDomain;

  constructor(store: CaseMemoryStore, domain: UserDomain) {
    this.#store = store;
    this.#domain = domain;
  }

  /** In write order. Two may have one path for a moment, and then the first counts. */
  async list(): Promise<MemoryFile[]> {
    const files: MemoryFile[] = [];
    for await (const memory of this.#domain.read()) {
      const { path, blank } = memory.attributes;
      const text = typeof blank === "string" ? blank : memory.text;
      if (typeof path === "string") files.push({ path, text, memory });
    }
    return files;
  }

  async create(path: string, text: string): Promise<void> {
    const content = contentOf(path, text);
    const files = await this.list();
    const [other] = inTheWayOf(files, path);
    if (other) throw taken(path, other);
    if (files.length >= MOST_FILES)
      throw new Refused(`There may be at most ${MOST_FILES} files. Merge or delete some.`);
    const written = await this.#domain.write([content]);
    if (typeof written === "string") throw new Refused(REFUSALS[written]);
    // A store cannot write only if a path is free. So of two processes that both found it free, the later gives way.
    const [first, ...later] = inTheWayOf(await this.list(), path);
    const own = later.find(({ memory }) => memory.memoryId === written[0]);
    if (!first || !own) return;
    await this.#domain.erase([own.memory]);
    throw taken(path, first);
  }

  /** If another process changes the file meanwhile, `change` is called again with the new text. */
  async edit(path: string, change: (text: string) => string): Promise<void> {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const files = within(await this.list(), path);
      const file = files.find((each) => each.path === path);
      if (!file) throw files.length > 0 ? new Refused(`${path} is a directory.`) : missing(path);
      if (await this.#replace(file.memory, contentOf(path, change(file.text)))) return;
      await setTimeout(Math.random() * 10 * attempt);
    }
    throw new Refused(`${path} keeps being changed by someone else. View it, and try again.`);
  }

  async delete(path: string): Promise<void> {
    const files = within(await this.list(), path);
    if (files.length === 0) throw missing(path);
    await this.#domain.erase(files.map(({ memory }) => memory));
  }

  /** Only paths change, so no text is ever copied or lost. A folder moves one file at a time. */
  async rename(from: string, to: string): Promise<void> {
    const files = await this.list();
    const moving = within(files, from);
    if (moving.length === 0) throw missing(from);
    const [other] = inTheWayOf(files, to);
    if (other) throw taken(to, other);
    if (isWithin(to, from)) throw new Refused(`${from} cannot be moved into itself.`);
    const moves = moving.map((file) => ({ file, path: to + file.path.slice(from.length) }));
    if (moves.some(({ path }) => path.length > LONGEST_PATH))
      throw new Refused(`A path may have at most ${LONGEST_PATH} characters.`);
    for (const { file, path } of moves) {
      if (!(await this.#move(file, path)))
        throw new Refused(`${file.path} was changed by someone else, and was not moved. Try again.`);
      // Another process may have taken the path since it was found free. The file then goes back.
      const there = inTheWayOf(await this.list(), path);
      const own = there.find(({ memory }) => memory.memoryId === file.memory.memoryId);
      const rival = there.find((each) => each !== own);
      if (own && rival) {
        await this.#move(own, file.path);
        throw taken(path, rival);
      }
    }
  }

  #move({ memory }: MemoryFile, path: string): Promise<boolean> {
    return this.#replace(memory, { attributes: { ...memory.attributes, path } });
  }

  /** False if the memory has changed or gone since it was read. */
  async #replace(memory: Memory, fields: Partial<Pick<Memory, "text" | "attributes">>): Promise<boolean> {
    if (await this.#domain.wasErased()) throw new Refused(REFUSALS.erased);
    const ifUnchanged = { text: memory.text, attributes: memory.attributes };
    try {
      return (await this.#store.update(memory, { ...fields, ifUnchanged })) !== undefined;
    } catch (error) {
      if (isMemoryError(error, "CONFLICT") && !isHeldConflict(error)) return false;
      throw error;
    }
  }
}
