import "reflect-metadata";
import { Container, ContainerModule, type ServiceIdentifier } from "inversify";
import type { BackendDescriptor } from "../spi/descriptor.js";
import type { MemoryStore } from "../spi/store.js";
import { checkDescriptor, type Discovered, installedBackends } from "./discovery.js";
import { buildLadder, type Ladder, type LadderOptions } from "./ladder.js";
import { checkLadderOptions, openLadder } from "./open.js";

export const CASE_MEMORY_STORE: ServiceIdentifier<MemoryStore> = Symbol.for("casemem.CaseMemoryStore");

/** Bound once for each backend that the store may be opened on. Bind a descriptor here to add or displace one. */
export const MEMORY_BACKEND: ServiceIdentifier<BackendDescriptor> = Symbol.for("casemem.MemoryBackend");

const LADDER: ServiceIdentifier<Ladder> = Symbol("casemem.Ladder");

/** Takes the place of a package that failed to load, so that the others can still be resolved. */
function standIn({ packageName = "unknown", error }: Discovered): BackendDescriptor {
  return {
    name: packageName,
    priority: Number.NaN,
    schemes: [],
    spiVersion: 0,
    open: () => Promise.reject(error),
  };
}

/**
 * Binds each installed backend to `MEMORY_BACKEND`, and `CASE_MEMORY_STORE` to one store. That is opened on first
 * use, on the best of the backends that the container then holds, and is closed when it is unbound.
 */
export function memoryModule(options: LadderOptions = {}): ContainerModule {
  return new ContainerModule(({ bind }) => {
    const boundHere = new Map<unknown, Discovered>();
    function note(found: Discovered): BackendDescriptor {
      const descriptor = found.descriptor ?? standIn(found);
      boundHere.set(descriptor, found);
      return descriptor;
    }

    if (options?.backends) {
      for (const backend of options.backends)
        bind(MEMORY_BACKEND).toConstantValue(note(checkDescriptor(backend)));
    } else {
      for (const load of installedBackends(options?.appDir))
        bind(MEMORY_BACKEND)
          .toDynamicValue(() => load().then(note))
          .inSingletonScope();
    }

    bind(LADDER).toDynamicValue(async (context) => {
      const bound = [...new Set(await context.getAllAsync(MEMORY_BACKEND))];
      const own = bound.filter((value) => !boundHere.has(value)).map((value) => checkDescriptor(value));
      const isDisplaced = ({ descriptor }: Discovered): boolean =>
        descriptor !== undefined && own.some((other) => other.descriptor?.name === descriptor.name);
      const installed = bound.flatMap((value) => boundHere.get(value) ?? []);
      return buildLadder([...installed.filter((found) => !isDisplaced(found)), ...own], options);
    });

    bind(CASE_MEMORY_STORE)
      .toDynamicValue(async (context) => {
        checkLadderOptions(options);
        return openLadder(await context.getAsync(LADDER), options);
      })
      .inSingletonScope()
      .onDeactivation((store) => store.close());
  });
}

async function containerWith(options: LadderOptions): Promise<Container> {
  const container = new Container();
  // Inversify 7 loads asynchronously.
  await container.load(memoryModule(options));
  return container;
}

/** Opens the pinned backend, or else the one of highest priority among the application's dependencies. */
export async function openStore(options: LadderOptions = {}): Promise<MemoryStore> {
  return (await containerWith(options)).getAsync(CASE_MEMORY_STORE);
}

/** The choice that `openStore` would make. */
export async function resolveLadder(options: LadderOptions): Promise<Ladder> {
  return (await containerWith(options)).getAsync(LADDER);
}
