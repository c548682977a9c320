import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

/** Where it is missing, that is a note, or under `CI=true` a failure. */
export function hasChromium() {
  if (executablePath) return true;
  const message = "Chromium is not on PATH. Run `sudo apt-get install chromium`.";
  if (process.env.CI === "true") throw new Error(message);
  process.stderr.write(`Skipping tests. ${message}\n`);
  return false;
}

/** It sends nothing of its own, and can resolve no name. */
export const launchChromium = () =>
  chromium.launch({
    executablePath,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-domain-reliability",
      "--disable-breakpad",
      "--disable-sync",
      "--metrics-recording-only",
      "--no-pings",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
