import { MissingServerError, type TestServer } from "./server.js";

interface ContainerSpec {
  image: string;
  port: number;
  environment?: Record<string, string>;
  readyLog: { line: string; times: number };
  url(address: string): string;
  /** What to say when Docker is not there either. */
  advice: string;
}

/** Whether to use a container even where a local program is installed. */
export function containersAreForced(): boolean {
  return process.env.CASEMEM_TEST_CONTAINERS === "true";
}

export async function startContainer(spec: ContainerSpec): Promise<TestServer> {
  let library: typeof import("testcontainers");
  try {
    library = await import("testcontainers");
    await library.getContainerRuntimeClient();
  } catch (cause) {
    if (containersAreForced()) {
      throw new Error("CASEMEM_TEST_CONTAINERS needs Docker running, and the testcontainers package.", {
        cause,
      });
    }
    throw new MissingServerError(`${spec.advice}, or run Docker with the testcontainers package.`, { cause });
  }
  const container = await new library.GenericContainer(spec.image)
    .withExposedPorts(spec.port)
    .withEnvironment(spec.environment ?? {})
    .withWaitStrategy(library.Wait.forLogMessage(spec.readyLog.line, spec.readyLog.times))
    .start();
  return {
    url: spec.url(`${container.getHost()}:${container.getMappedPort(spec.port)}`),
    stop: async () => void (await container.stop()),
  };
}
