// Packs the built packages once for all the packaging tests, which get them by `inject("tarballs")`.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mustRun, PACKAGES, PNPM, ROOT } from "./applications.js";

export default async function pack(project) {
  const destination = mkdtempSync(join(tmpdir(), "casemem-tarballs-"));
  const filters = PACKAGES.flatMap(({ manifest }) => ["--filter", manifest.name]);
  await mustRun(ROOT, ["npx", "--yes", PNPM, ...filters, "pack", "--pack-destination", destination]);
  const tarballs = PACKAGES.map(({ folder, manifest }) => [
    manifest.name,
    join(destination, `casemem-${folder}-${manifest.version}.tgz`),
  ]);
  project.provide("tarballs", Object.fromEntries(tarballs));
  return () => rmSync(destination, { recursive: true });
}
