import { isIP } from "node:net";
import type { Context } from "hono";
import { RateLimiterMemory, type RateLimiterRes } from "rate-limiter-flexible";
import { HttpError } from "./failure.js";

const DEFAULT_REQUESTS_PER_MINUTE = 60_000;

/** Counts in this process, so each replica allows the whole rate. */
export function rateLimiter(
  perMinute: number = DEFAULT_REQUESTS_PER_MINUTE,
): (keyId: string) => Promise<unknown> {
  const limiter = new RateLimiterMemory({ points: perMinute, duration: 60 });
  return (keyId) =>
    limiter.consume(keyId).catch(({ msBeforeNext }: RateLimiterRes) => {
      const seconds = String(Math.max(1, Math.ceil(msBeforeNext / 1000)));
      const message = `The key is over its limit of ${perMinute} requests a minute. Nothing was done: try again in ${seconds} s.`;
      throw new HttpError(429, "UNAVAILABLE", message, { "Retry-After": seconds });
    });
}

/** Keeps out the pages of other sites, whether they call across origins or point a name of theirs at this server. */
export function siteChecker(allowedHosts: readonly string[] | undefined): (c: Context) => void {
  const allowed = new Set(allowedHosts?.map((name) => name.toLowerCase()));
  // Nobody can point these anywhere else.
  const isFixed = (name: string): boolean => name === "localhost" || isIP(name.replace(/^\[|\]$/g, "")) !== 0;
  return (c) => {
    const host = (c.req.header("host") ?? new URL(c.req.url).host).toLowerCase();
    const name = host.replace(/:\d*$/, "");
    if (allowedHosts && !isFixed(name) && !allowed.has(name) && !allowed.has(host)) {
      const message =
        "The server does not answer to this host name. Add it with --allow-host, or allowedHosts.";
      throw new HttpError(403, "PERMISSION_DENIED", message);
    }
    const origin = c.req.header("origin");
    if (origin === undefined) return;
    const site = URL.canParse(origin) ? new URL(origin).host : "";
    if (site !== host && !allowed.has(site))
      throw new HttpError(403, "PERMISSION_DENIED", "The server does not answer pages of another origin.");
  };
}
