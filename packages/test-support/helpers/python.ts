import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const ENVIRONMENT = join(import.meta.dirname, "../../../node_modules/.cache/casemem-python");
const REQUIREMENTS = join(import.meta.dirname, "../python/requirements.txt");

/** A program of the environment that `npm run setup:python` makes, such as `python`. */
export const pythonProgram = (name) => join(ENVIRONMENT, "bin", name);

/** Whether that environment is up to date. Where it is not, that is a note, or under `CI=true` a failure. */
export function hasPython() {
  const installed = join(ENVIRONMENT, "requirements.txt");
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(REQUIREMENTS))) return true;
  const message = "The Python clients are not installed. Run `npm run setup:python`.";
  if (process.env.CI === "true") throw new Error(message);
  process.stderr.write(`Skipping tests. ${message}\n`);
  return false;
}
