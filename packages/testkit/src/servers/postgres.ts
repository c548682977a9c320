import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { containersAreForced, startContainer } from "./container.js";
import { findProgram, freePort, launch, makeFolder, run, unprivilegedUser } from "./process.js";
import {
  type LocalServer,
  type LocalServerOptions,
  MissingServerError,
  serverFromEnvironment,
  type TestServer,
} from "./server.js";

const INSTALL = "Install PostgreSQL (apt-get install postgresql)";

/** The path of one of the local server's programs, such as `pg_dump`. */
export function postgresProgram(name: string): string {
  const initdb = findInitdb();
  if (!initdb) throw new MissingServerError(`${INSTALL}.`);
  return join(dirname(realpathSync(initdb)), name);
}

function findInitdb(): string | undefined {
  // Debian keeps the server's programs off the PATH.
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => Number(b) - Number(a)) : [];
  return findProgram(
    "initdb",
    versions.map((version) => join(debian, version, "bin")),
  );
}

/** The server at `CASEMEM_TEST_POSTGRES_URL`, else a local one, else one in a container. */
export async function startPostgres(): Promise<TestServer> {
  const named = serverFromEnvironment("CASEMEM_TEST_POSTGRES_URL");
  if (named) return named;
  if (!containersAreForced() && findInitdb()) return startLocalPostgres();
  return startContainer({
    image: "postgres:15",
    port: 5432,
    environment: { POSTGRES_HOST_AUTH_METHOD: "trust" },
    readyLog: { line: "ready to accept connections", times: 2 },
    url: (address) => `postgres://postgres@${address}/postgres`,
    advice: `${INSTALL}, set CASEMEM_TEST_POSTGRES_URL`,
  });
}

/** A new server with default durability, which trusts every role. The URL names its superuser. */
export async function startLocalPostgres(options: LocalServerOptions = {}): Promise<LocalServer> {
  const initdb = postgresProgram("initdb");
  const user = unprivilegedUser();
  const folder = makeFolder("postgres", user, options.parentDir);
  const dataDir = join(folder, "data");
  try {
    const flags = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"];
    await run(initdb, [...flags, dataDir], { ...user, cwd: folder });
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
  const port = `${await freePort()}`;
  const settings = { listen_addresses: "127.0.0.1", port, unix_socket_directories: "", ...options.settings };
  return launch({
    program: postgresProgram("postgres"),
    args: ["-D", dataDir, ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`)],
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    folder,
    dataDir,
    user,
    crashSignal: "SIGQUIT",
    isReady: async () => /^ready/m.test(readFileSync(join(dataDir, "postmaster.pid"), "utf8")),
  });
}

/** A PgBouncer in transaction mode in front of the database at `postgresUrl`. */
export async function startPgBouncer(
  postgresUrl: string,
  options: LocalServerOptions = {},
): Promise<LocalServer> {
  const program = findProgram("pgbouncer", ["/usr/sbin"]);
  if (!program) throw new MissingServerError("Install PgBouncer (apt-get install pgbouncer).");
  const target = new URL(postgresUrl);
  const user = unprivilegedUser();
  const folder = makeFolder("pgbouncer", user, options.parentDir);
  const port = `${await freePort()}`;
  const login = Object.entries({ user: target.username, password: target.password })
    .filter(([, value]) => value !== "")
    .map(([name, value]) => `${name}='${decodeURIComponent(value).replaceAll("'", "''")}'`);
  const settings = {
    listen_addr: "127.0.0.1",
    listen_port: port,
    unix_socket_dir: "",
    auth_type: "any",
    pool_mode: "transaction",
    default_pool_size: "5",
    max_client_conn: "500",
    ...options.settings,
  };
  const lines = [
    "[databases]",
    `* = host=${target.hostname} port=${target.port || 5432} ${login.join(" ")}`,
    "[pgbouncer]",
    ...Object.entries(settings).map(([name, value]) => `${name} = ${value}`),
  ];
  writeFileSync(join(folder, "pgbouncer.ini"), `${lines.join("\n")}\n`);
  return launch({
    program,
    args: ["pgbouncer.ini"],
    url: `postgres://${target.username}@127.0.0.1:${port}${target.pathname}`,
    folder,
    dataDir: folder,
    user,
    crashSignal: "SIGKILL",
    isReady: () => accepts(Number(port)),
  });
}

async function accepts(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  await once(socket, "connect");
  socket.destroy();
  return true;
}
