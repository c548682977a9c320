// What all the packaging tests share, made once: the tarballs, which they get by `inject("tarballs")`, and the
// builds of the releases.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { builtRelease, RELEASES } from "@casemem/test-support/release";
import { mustRun, PACKAGES, ROOT, readJson } from "./applications.js";

export default async function pack(project) {
  const destination = mkdtempSync(join(tmpdir(), "casemem-tarballs-"));
  await Promise.all([
    mustRun(ROOT, ["npm", "run", "pack", "--", destination]),
    ...RELEASES.map((version) => builtRelease(version)),
  ]);
  const manifests = [readJson(ROOT, "package.json"), ...PACKAGES.map(({ manifest }) => manifest)];
  const tarballs = manifests.map(({ name, version }) => [
    name,
    join(destination, `${name.replace("@casemem/", "casemem-")}-${version}.tgz`),
  ]);
  project.provide("tarballs", Object.fromEntries(tarballs));
  return () => rmSync(destination, { recursive: true });
}
