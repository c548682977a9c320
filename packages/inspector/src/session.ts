import type { Capability } from "@casemem/core";
import { type Context, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Api, Description, Permission } from "./api.js";
import type { Route } from "./route.js";

export interface Session extends Api, Description {
  route: Route;
  tenantId: string;
  /** Whether the key has all of them. The server decides; this only keeps the page from offering a refusal. */
  can(...permissions: Permission[]): boolean;
  has(capability: Capability): boolean;
}

export const SessionContext: Context<Session> = createContext<Session>(undefined as never);
export const useSession = (): Session => useContext(SessionContext);

export function sessionOf(api: Api, description: Description, route: Route): Session {
  const { key, capabilities } = description;
  return {
    ...api,
    ...description,
    route: { ...route, entity: key.entityId ?? route.entity },
    tenantId: (key.can.includes("admin") && route.tenant) || key.tenantId,
    can: (...permissions) => permissions.every((permission) => key.can.includes(permission)),
    has: (capability) => capabilities.includes(capability),
  };
}
