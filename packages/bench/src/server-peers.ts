// The other processes of the server's section.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { MemoryQuery } from "@casemem/core";
import { ask, open } from "./rigs.js";
import { timed } from "./timing.js";

const [role, url, entityId, question, apiKey] = process.argv.slice(2) as [
  string,
  string,
  string,
  string?,
  string?,
];
const store = await open(url, apiKey === undefined ? {} : { apiKey });

if (role === "bare") {
  const server = createServer(async (request, response) => {
    const result = await store.query((await json(request)) as MemoryQuery);
    response.setHeader("Content-Type", "application/json").end(JSON.stringify({ result }));
  });
  server.listen(0, "127.0.0.1", () =>
    console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
  );
} else {
  let hits = 0;
  const ms = await timed(async () => {
    hits = (await ask(store, entityId, question)).length;
  });
  console.log(JSON.stringify({ ms, hits }));
  await store.close();
}
