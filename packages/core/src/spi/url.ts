const SECRET_PARAMETER = /[?&][^?=&#]{0,32}(?:pass|pwd|secret|token|key(?!prefix))[^?=&#]{0,32}=([^&]*)/dgi;

/** Where the credentials before the host lie. */
function userSecret(url: string): [number, number] | undefined {
  const authority = url.indexOf("://") + 3;
  // The last "@", because an unescaped password may hold "@", "/" or "?".
  const at = url.lastIndexOf("@");
  if (authority < 3 || at < authority || url[authority] === "/") return undefined;
  const colon = url.indexOf(":", authority);
  if (colon !== -1 && colon < at) return [colon + 1, at];
  // Over HTTP, a lone user name is usually a key.
  return /https?:\/\/$/i.test(url.slice(0, authority)) ? [authority, at] : undefined;
}

/** Hides the credentials in a URL. Where one is too malformed to tell them apart, it hides more. */
export function redactUrl(url: string): string {
  const spans = [userSecret(url), ...[...url.matchAll(SECRET_PARAMETER)].map((match) => match.indices?.[1])];
  let redacted = "";
  let shownFrom = 0;
  for (const [start, end] of spans.filter((span) => span !== undefined).sort((a, b) => a[0] - b[0])) {
    if (start > shownFrom) redacted += `${url.slice(shownFrom, start)}***`;
    shownFrom = Math.max(shownFrom, end);
  }
  return redacted + url.slice(shownFrom);
}
