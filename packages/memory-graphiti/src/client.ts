import { MemoryError } from "@casemem/core";
import { type ServiceCall, ServiceClient, type ServiceSettings } from "@casemem/core/service";
import pLimit from "p-limit";

const CALLS_AT_ONCE = 4;

/**
 * Graphiti opens dozens of connections to Neo4j for each request. A burst uses up Neo4j's threads, which kills
 * Graphiti's only worker and loses every queued write. So calls take turns.
 */
export class GraphitiClient extends ServiceClient {
  readonly #inTurn = pLimit(CALLS_AT_ONCE);
  readonly #settings: ServiceSettings;

  constructor(settings: ServiceSettings) {
    super(settings);
    this.#settings = settings;
  }

  override call<T>(call: ServiceCall<T>): Promise<T> {
    const { location, settleMs } = this.#settings;
    const deadline = performance.now() + settleMs;
    return this.#inTurn(() => {
      if (performance.now() <= deadline) return super.call(call);
      throw new MemoryError(
        "UNAVAILABLE",
        `${location} was busy with earlier calls for longer than settleMs, so this one was not sent. Try again later.`,
      );
    });
  }
}
