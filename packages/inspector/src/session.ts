import type { Receipt } from "@casemem/admin";
import type { Capability } from "@casemem/core";
import { type Context, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Api, Description, Permission, Wire } from "./api.js";
import type { Route } from "./route.js";

/** What must outlive a reload and has no place in a link. It stays with the entry of the tab's history. */
interface Kept {
  /** Differs each time that a form is sent, so that the same request is made anew. */
  askedAt?: number;
  receipt?: Wire<Receipt>;
  terms?: string;
  spared?: string[];
}

export interface Session extends Api, Description {
  route: Route;
  tenantId: string;
  /** Whether the key has all of them. The server decides; this only keeps the page from offering a refusal. */
  can(...permissions: Permission[]): boolean;
  has(capability: Capability): boolean;
  /** Only what this key kept: Back reaches the entries of one that has signed out. */
  kept(): Kept;
  keep(more: Kept): void;
}

export const SessionContext: Context<Session> = createContext<Session>(undefined as never);
export const useSession = (): Session => useContext(SessionContext);

export function sessionOf(api: Api, description: Description, route: Route): Session {
  const { key, capabilities } = description;
  const kept = (): Kept => history.state?.[key.id] ?? {};
  return {
    ...api,
    ...description,
    route: { ...route, entity: key.entityId ?? route.entity },
    tenantId: (key.can.includes("admin") && route.tenant) || key.tenantId,
    can: (...permissions) => permissions.every((permission) => key.can.includes(permission)),
    has: (capability) => capabilities.includes(capability),
    kept,
    keep: (more) => history.replaceState({ [key.id]: { ...kept(), ...more } }, ""),
  };
}
