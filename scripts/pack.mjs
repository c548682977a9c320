// Packs the command and each library that users install, into the folder given or else into tarballs/.
import { resolve } from "node:path";
import { PNPM, run } from "./programs.mjs";
import { root, workspacePackages } from "./workspace.mjs";

// npm starts a script at the root, and puts the folder that it was called from in INIT_CWD.
const [folder] = process.argv.slice(2);
const destination = folder ? resolve(process.env.INIT_CWD ?? "", folder) : resolve(root, "tarballs");
const libraries = workspacePackages()
  .filter(({ manifest }) => !manifest.private)
  .map(({ manifest }) => manifest.name);
const filters = ["casemem", ...libraries].flatMap((name) => ["--filter", name]);
run("npx", "--yes", PNPM, "--silent", ...filters, "pack", "--pack-destination", destination);
console.log(`Packed the command and ${libraries.length} libraries into ${destination}`);
