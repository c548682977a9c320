export { postgresProgram, startLocalPostgres, startPgBouncer, startPostgres } from "./postgres.js";
export {
  type LocalRedis,
  type LocalRedisCluster,
  startLocalRedis,
  startLocalRedisCluster,
  startRedis,
  startRedisCluster,
} from "./redis.js";
export { type LocalServer, type LocalServerOptions, optionalServer, type TestServer } from "./server.js";
