import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export interface FaultProxy {
  /** The target's URL with the proxy's port. */
  url: string;
  /** Ends every connection. */
  cut(): void;
  /** Holds back what the present connections carry. */
  stall(): void;
  /** Stalls the first connection to send `word`, holding that request or only its reply. Resolves when it has. */
  stallAt(word: string, what: "request" | "reply"): Promise<void>;
  /** Ends the clients' side alone, and keeps what they had sent. */
  cutClients(): void;
  /** Delivers what was held back, however late. Resolves once the server has dealt with abandoned connections. */
  resume(): Promise<void>;
  stop(): Promise<void>;
}

interface Link {
  client: Socket;
  server: Socket;
  held?: Buffer[];
}

/** A TCP proxy on loopback that can break connections as networks do. */
export async function startProxy(targetUrl: string): Promise<FaultProxy> {
  const target = new URL(targetUrl);
  const links = new Set<Link>();
  let trap: { word: string; spring(link: Link): void } | undefined;
  const listener = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    const link: Link = { client, server };
    links.add(link);
    client.on("data", (chunk) => {
      if (trap && chunk.includes(trap.word)) trap.spring(link);
      if (link.held) link.held.push(chunk);
      else server.write(chunk);
    });
    server.on("data", (chunk) => client.write(chunk));
    // "close" follows each error, and does the work.
    for (const socket of [client, server]) socket.on("error", () => {});
    client.on("close", () => link.held || server.destroy());
    server.on("close", () => {
      links.delete(link);
      client.end();
    });
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");

  function cut(): void {
    for (const { client, server } of links) for (const socket of [client, server]) socket.destroy();
  }

  return {
    url: Object.assign(new URL(target), { port: (listener.address() as AddressInfo).port }).href,
    cut,
    stall() {
      for (const link of links) {
        link.server.pause();
        link.held ??= [];
      }
    },
    stallAt: (word, what) =>
      new Promise((sprung) => {
        const spring = (link: Link) => {
          trap = undefined;
          link.server.pause();
          if (what === "request") link.held = [];
          sprung();
        };
        trap = { word, spring };
      }),
    cutClients() {
      for (const { client } of links) client.destroy();
    },
    async resume() {
      const deliveries = [...links].map(async (link) => {
        link.server.resume().write(Buffer.concat(link.held ?? []));
        link.held = undefined;
        if (link.client.destroyed) await new Promise((done) => link.server.end().once("close", done));
      });
      await Promise.all(deliveries);
    },
    async stop() {
      cut();
      await once(listener.close(), "close");
    },
  };
}
