const SECRET_PARAMETER = /([?&][^?=&#]*(?:pass|pwd|secret|token|key(?!prefix))[^?=&#]*=)[^&]*/gi;

/** Hides the credentials in a URL, also in one too malformed to parse. */
export function redactUrl(url: string): string {
  const masked = url.replace(SECRET_PARAMETER, "$1***");
  const authority = masked.indexOf("://") + 3;
  // The last "@", because an unescaped password may hold "@", "/" or "?".
  const at = masked.lastIndexOf("@");
  if (authority < 3 || at < authority || masked[authority] === "/") return masked;
  const colon = masked.indexOf(":", authority);
  if (colon !== -1 && colon < at) return `${masked.slice(0, colon)}:***${masked.slice(at)}`;
  // Over HTTP, a lone user name is usually a key.
  return /https?:\/\/$/.test(masked.slice(0, authority))
    ? `${masked.slice(0, authority)}***${masked.slice(at)}`
    : masked;
}
