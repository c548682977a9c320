export interface Address {
  host: string;
  port: number;
}

/** Sends a command to one node. */
export type Send = <Reply>(...command: string[]) => Promise<Reply>;

/** One socket. A command is written at once or rejected, and is never sent again on another. */
export interface Session {
  send(command: string[]): Promise<unknown>;
  /** Gives up on a socket that has gone silent. */
  drop(): void;
}

export interface Connection {
  /** The current session, connecting first if there is none. */
  session(): Promise<Session>;
  close(): void;
}

/** How to reach a server or a cluster, whichever client library is behind it. */
export interface Endpoint {
  /** Without any password. */
  location: string;
  keyPrefix: string;
  cluster: boolean;
  tls: boolean;
  seeds: [Address, ...Address[]];
  connect(address: Address): Connection;
}
