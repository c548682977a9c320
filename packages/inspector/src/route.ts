import { useEffect, useState } from "preact/hooks";

/** Where the user is. It lives in the URL's fragment, which survives a reload and never reaches the server. */
export type Route = Readonly<Record<string, string | undefined>>;

const currentRoute = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** An admin's choice of tenant goes along, unless the route names another. */
export function hrefOf(route: Route): string {
  const fields = Object.entries({ tenant: currentRoute().tenant, ...route });
  return `#${new URLSearchParams(fields.filter((field): field is [string, string] => Boolean(field[1])))}`;
}

export function go(route: Route, { replace }: { replace?: boolean } = {}): void {
  if (replace) history.replaceState(history.state, "", hrefOf(route));
  else history.pushState(null, "", hrefOf(route));
  dispatchEvent(new Event("hashchange"));
}

let asked = 0;

/** Goes there, and has whatever depends on `timesAsked` loaded anew, though the route be the same. */
export function ask(route: Route): void {
  asked++;
  go(route);
}

export const timesAsked = (): number => asked;

/**
 * Marks this entry of the tab's history as the tenant's, and says whether it is. Back reaches the entries of a key that
 * has signed out, which name another tenant's people.
 */
export function claimEntry(tenantId: string): boolean {
  if (history.state === null) history.replaceState({ tenantId }, "");
  return history.state.tenantId === tenantId;
}

export function clearEntry(): void {
  history.replaceState(null, "");
  go({ tenant: undefined }, { replace: true });
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
