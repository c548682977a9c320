import { useEffect, useState } from "preact/hooks";

/** Where the user is. It lives in the URL's fragment, which survives a reload and never reaches the server. */
export type Place = Readonly<Record<string, string | undefined>>;

export const currentPlace = (): Place => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** An admin's choice of tenant goes along, unless the place names another. */
export function hrefOf(place: Place): string {
  const fields = Object.entries({ tenant: currentPlace().tenant, ...place });
  return `#${new URLSearchParams(fields.filter((field): field is [string, string] => Boolean(field[1])))}`;
}

export function go(place: Place, { replace }: { replace?: boolean } = {}): void {
  if (replace) history.replaceState(history.state, "", hrefOf(place));
  else history.pushState(null, "", hrefOf(place));
  dispatchEvent(new Event("hashchange"));
}

export function usePlace(): Place {
  const [place, setPlace] = useState(currentPlace);
  useEffect(() => {
    const follow = (): void => setPlace(currentPlace());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return place;
}
