import { readFileSync } from "node:fs";
import Module from "node:module";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type BackendDescriptor, SPI_VERSION } from "../spi/descriptor.js";
import { MemoryError } from "../spi/errors.js";

/** A backend that the application has, or the reason why it cannot be used. */
export type Discovered =
  | { packageName?: string; descriptor: BackendDescriptor; error?: undefined }
  | { packageName?: string; descriptor?: undefined; error: MemoryError };

interface Manifest {
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  casemem?: { backend?: boolean };
}

/** Defined only in the CommonJS build, whose loaders have no `import()`. */
declare const COMMONJS_BUILD: true | undefined;

const OWN_BACKEND = /^@casemem\/memory-/;

function readManifest(folder: string): Manifest | undefined {
  const path = join(folder, "package.json");
  try {
    return JSON.parse(readFileSync(path, "utf8").replace(/^\uFEFF/, "")) ?? {};
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw new MemoryError(
      "BAD_CONFIG",
      `${path} cannot be read as JSON. Repair it, or pass the backends option.`,
      { cause },
    );
  }
}

function firstManifest(folders: string[]): { folder: string; manifest: Manifest } | undefined {
  for (const folder of folders) {
    const manifest = readManifest(folder);
    if (manifest) return { folder, manifest };
  }
  return undefined;
}

function ancestry(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestry(dirname(folder))];
}

/** Accepts a descriptor by its fields, since it may come from another copy of this package. */
export function checkDescriptor(value: unknown, packageName?: string): Discovered {
  const { name, priority, schemes, open, spiVersion } = (value ?? {}) as Partial<BackendDescriptor>;
  const source = packageName ?? `The backend ${name ?? "given"}`;
  if (
    typeof name !== "string" ||
    !Number.isFinite(priority) ||
    !Array.isArray(schemes) ||
    typeof open !== "function" ||
    spiVersion === undefined
  ) {
    return {
      packageName,
      error: new MemoryError(
        "BAD_CONFIG",
        `${source} is no backend descriptor. It must be the result of defineBackend.`,
      ),
    };
  }
  if (spiVersion !== SPI_VERSION) {
    const message = `${source} was built for SPI version ${spiVersion}, and this core has ${SPI_VERSION}. Install matching versions.`;
    return { packageName, error: new MemoryError("BAD_CONFIG", message) };
  }
  return { packageName, descriptor: value as BackendDescriptor };
}

async function load(packageName: string, require: NodeJS.Require): Promise<Discovered> {
  try {
    const module: { default?: { default?: unknown } } =
      typeof COMMONJS_BUILD === "undefined"
        ? await import(/* webpackIgnore: true */ pathToFileURL(require.resolve(packageName)).href)
        : require(packageName);
    return checkDescriptor(module.default?.default ?? module.default, packageName);
  } catch (cause) {
    const message = `${packageName} is a dependency but failed to load. In a bundled application, pass the backends option. Elsewhere, install it again or remove it.`;
    return { packageName, error: new MemoryError("BAD_CONFIG", message, { cause }) };
  }
}

/**
 * A loader for each backend among the dependencies of the application in `appDir`, or of the nearest one above the
 * working folder. It is synchronous, as loading a container's module is, and leaves its errors to the loaders.
 */
export function installedBackends(appDir?: string): (() => Promise<Discovered>)[] {
  try {
    const app = firstManifest(appDir === undefined ? ancestry(process.cwd()) : [resolve(appDir)]);
    if (!app) return [];
    // Bundlers replace a plain call of createRequire with one that knows only the bundle.
    const require: NodeJS.Require = Reflect.apply(Module.createRequire, Module, [
      join(app.folder, "package.json"),
    ]);
    const { dependencies = {}, optionalDependencies = {} } = app.manifest;
    const isBackend = (packageName: string): boolean => {
      // An exports map can hide a package's manifest from resolve, so the folders are walked.
      const found = firstManifest(
        (require.resolve.paths(packageName) ?? []).map((path) => join(path, packageName)),
      );
      if (found) return found.manifest.casemem?.backend === true;
      return OWN_BACKEND.test(packageName) && !(packageName in optionalDependencies);
    };
    return Object.keys({ ...dependencies, ...optionalDependencies })
      .filter(isBackend)
      .map((packageName) => () => load(packageName, require));
  } catch (error) {
    return [() => Promise.reject(error)];
  }
}
