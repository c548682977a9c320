export interface TestServer {
  url: string;
  /** Ends the server and removes its data. A server named in the environment is left running. */
  stop(): Promise<void>;
}

/** A server started from a program on this machine, which a test may inspect and break. */
export interface LocalServer extends TestServer {
  dataDir: string;
  /** Ends the process without a clean shutdown, and keeps its data. */
  crash(): Promise<void>;
  /** Starts a crashed server again, at the same address. */
  start(): Promise<void>;
}

export interface LocalServerOptions {
  /** Lines of the server's configuration, such as `{ fsync: "off" }`. */
  settings?: Record<string, string>;
  /** Where to make the temporary folder. Defaults to the system's. */
  parentDir?: string;
}

export class MissingServerError extends Error {
  override readonly name = "MissingServerError";
}

/**
 * Resolves to `undefined`, after saying what to install, when the server cannot be had.
 * Under `CI=true` that is a failure instead.
 */
export async function optionalServer<T>(start: () => Promise<T>): Promise<T | undefined> {
  try {
    return await start();
  } catch (error) {
    if (!(error instanceof MissingServerError) || process.env.CI === "true") throw error;
    process.stderr.write(`Skipping tests. ${error.message}\n`);
    return undefined;
  }
}

export function serverFromEnvironment(variable: string): TestServer | undefined {
  const url = process.env[variable];
  return url ? { url, stop: async () => {} } : undefined;
}
