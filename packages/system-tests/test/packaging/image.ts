// Runs a Dockerfile's steps with no Docker engine. Each stage's file system is a folder, and its programs are ours.
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import dockerignore from "@balena/dockerignore";
import { checkoutFiles, mustRun } from "./applications.js";

/** Which of the files `.dockerignore` lets into a build. */
export function buildContext(checkout, files) {
  return dockerignore()
    .add(readFileSync(join(checkout, ".dockerignore"), "utf8"))
    .filter(files);
}

function instructionsOf(checkout) {
  return readFileSync(join(checkout, "Dockerfile"), "utf8")
    .replaceAll("\\\n", "")
    .split("\n")
    .filter((line) => /^[^#\s]/.test(line))
    .map((line) => /^(\w+) (.*)/.exec(line).slice(1));
}

/** Resolves to the last stage: its folder `root`, its `workdir`, and its settings, such as `USER`. */
export async function buildImage(checkout, folder) {
  const stageAt = (name) => join(folder, name);
  let stage = {};
  const inStage = (path) => join(stage.root, resolve(stage.workdir, path));
  const setting = (text, keyword) => Object.assign(stage, { [keyword]: text });
  const steps = {
    FROM(text) {
      stage = { root: stageAt(text.split(" AS ")[1] ?? "image"), workdir: "/" };
      mkdirSync(inStage("/usr/local/bin"), { recursive: true });
    },
    WORKDIR(path) {
      stage.workdir = resolve(stage.workdir, path);
      mkdirSync(inStage("."), { recursive: true });
    },
    async COPY(text) {
      const [, from, source, target] = /^(?:--from=(\S+) )?(\S+) (\S+)$/.exec(text);
      if (from)
        return cpSync(join(stageAt(from), source), inStage(target), {
          recursive: true,
          verbatimSymlinks: true,
        });
      for (const file of buildContext(checkout, await checkoutFiles()))
        cpSync(join(checkout, file), join(inStage(target), relative(source, file)));
    },
    RUN: (line) => mustRun(inStage("."), ["sh", "-c", line.replaceAll(" /", ` ${stage.root}/`)]),
    USER: setting,
    EXPOSE: setting,
    ENTRYPOINT: (text, keyword) => setting(JSON.parse(text), keyword),
    CMD: (text, keyword) => setting(JSON.parse(text), keyword),
  };
  for (const [keyword, text] of instructionsOf(checkout)) {
    if (!steps[keyword]) throw new Error(`Teach buildImage the instruction ${keyword}.`);
    await steps[keyword](text, keyword);
  }
  return stage;
}
