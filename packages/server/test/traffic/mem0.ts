import fc from "fast-check";
import { encodeId } from "../../src/mem0/ids.js";
import { CASES, ENTITIES, MEMORY_IDS, mostly, oneOf, WORDS } from "./world.js";

const word = oneOf(WORDS);
const rarely = (arbitrary) => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, arbitrary);
const metadata = rarely(fc.record({ fruit: word }));
const queryOf = (owner) => new URLSearchParams(JSON.parse(JSON.stringify(owner)));

export function mem0Traffic(key) {
  const user = mostly(key.entityId, ENTITIES);
  const ids = { user_id: user, run_id: rarely(oneOf(CASES)), agent_id: rarely(fc.constant("bot")) };
  const owner = fc.record(ids);
  const id = fc.tuple(user, oneOf(MEMORY_IDS)).map((parts) => encodeId(...parts));
  const filters = fc.oneof(
    owner,
    fc.record({ OR: fc.tuple(owner, owner) }),
    fc.record({ user_id: fc.record({ in: fc.tuple(user, user) }), keywords: rarely(word), metadata }),
  );
  const messages = fc.tuple(fc.record({ role: fc.constant("user"), content: word }));
  const change = { text: fc.option(word), metadata, expiration_date: rarely(oneOf([null, "2025-12-31"])) };
  const batchOf = (fields) =>
    fc.record({
      memories: fc.array(fc.record({ memory_id: id, ...fields }), { minLength: 1, maxLength: 2 }),
    });

  /** `$` in a path stands for a value of `part`. */
  const calls = (method, paths, part = fc.constant(""), body = fc.constant(undefined)) =>
    fc
      .tuple(oneOf(paths), part, body)
      .map(([path, value, body]) => ({ method, path: path.replace("$", value), body }));
  const one = ["/v1/memories/$/", "/memories/$"];
  const deletes = fc.oneof(
    calls("DELETE", one, id),
    calls("DELETE", ["/v1/batch/"], undefined, batchOf({})),
    calls("DELETE", ["/v1/memories/?$", "/memories?$"], owner.map(queryOf)),
    calls("DELETE", ["/v1/entities/user/$/", "/v2/entities/user/$/"], user),
  );
  return fc.oneof(
    calls(
      "POST",
      ["/v3/memories/add/", "/v1/memories/", "/memories"],
      undefined,
      fc.record({ ...ids, messages, metadata }),
    ),
    calls(
      "POST",
      [..."123"].map((n) => `/v${n}/memories/search/`).concat("/search"),
      undefined,
      fc.record({ query: word, filters }),
    ),
    calls(
      "POST",
      ["/v2/memories/", "/v3/memories/", "/v3/memories/?page_size=1"],
      undefined,
      fc.record({ filters }),
    ),
    calls("GET", ["/memories?$", "/v1/memories/?$"], owner.map(queryOf)),
    { weight: 3, arbitrary: calls("GET", [...one, "/v1/memories/$/history/", "/memories/$/history"], id) },
    calls("GET", ["/v1/entities/", "/v1/ping/"]),
    { weight: 2, arbitrary: calls("PUT", one, id, fc.record(change)) },
    calls("PUT", ["/v1/batch/"], undefined, batchOf({ text: word })),
    // With more of these, the others would find little left.
    { weight: 2, arbitrary: deletes },
  );
}
