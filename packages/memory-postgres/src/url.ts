import { MemoryError, redactUrl } from "@casemem/core";

/** `URL` refuses a user with no host, as in postgres://app@/db?host=/run/postgresql, which `pg` takes. */
const NO_HOST = "no-host.invalid";

const TLS_PARAMETERS = ["ssl", "sslmode", "sslcert", "sslkey", "sslrootcert", "uselibpqcompat"];

/** The parameters that `pg` reads. It ignores any other. */
export const DRIVER_PARAMETERS: readonly string[] = [
  ...["host", "port", "user", "password", "options", "client_encoding", "binary", "replication"],
  ...["application_name", "fallback_application_name", "sslnegotiation", ...TLS_PARAMETERS],
  ...["statement_timeout", "lock_timeout", "idle_in_transaction_session_timeout", "query_timeout"],
];

export function parseUrl(url: string): URL {
  const parsed = URL.parse(url) ?? URL.parse(url.replace("@/", `@${NO_HOST}/`));
  if (parsed) return parsed;
  throw new MemoryError(
    "BAD_CONFIG",
    "The Postgres URL is invalid. Check its host and port, and percent-encode the password.",
  );
}

function serialise({ href }: URL): string {
  return href.replace(`@${NO_HOST}/`, "@/");
}

export function withParameters(base: string, schema: string, others: [string, string][] = []): string {
  const pairs = schema === "casemem" ? others : [...others, ["schema", schema]];
  return pairs.length > 0 ? `${base}?${pairs.map((pair) => pair.join("=")).join("&")}` : base;
}

/** Names the server, the database and the schema, with no password. */
export function locationOf(url: string, schema: string): string {
  const parsed = parseUrl(url);
  const server = [...parsed.searchParams].filter(([name]) => name === "host" || name === "port");
  const base = serialise(Object.assign(parsed, { search: "", hash: "" }));
  return withParameters(redactUrl(base), schema, server);
}

/** `pg` would let any of them replace its whole `ssl` option. */
export function withoutTlsParameters(url: string): string {
  const parsed = parseUrl(url);
  for (const name of TLS_PARAMETERS) parsed.searchParams.delete(name);
  return serialise(parsed);
}
