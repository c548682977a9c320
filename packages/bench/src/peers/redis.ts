import type { MemoryInput } from "@casemem/core";
import { Redis } from "ioredis";
import { bareRow, type Peer, type Row, TOP } from "./peer.js";
import { keywordsOf, wordsOf } from "./words.js";

/** The cheapest scoring there is: the number of the question's keywords that a text holds. */
function bestByOverlap(rows: Row[], question: string): Row[] {
  const keywords = keywordsOf(question);
  const scored = rows.map((row) => {
    const words = wordsOf(row.text);
    return { row, score: keywords.filter((keyword) => words.includes(keyword)).length };
  });
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, TOP)
    .map(({ row }) => row);
}

export function redisPeer(url: string): Peer {
  const redis = new Redis(url);
  let scopes = 0;
  return {
    name: "Redis, load and score",
    async searcher(memories) {
      const key = `search${scopes++}`;
      const records = memories.map(({ text, caseId, createdAt }, id) =>
        JSON.stringify({ id, text, caseId, createdAt }),
      );
      for (let from = 0; from < records.length; from += 1_000)
        await redis.rpush(key, ...records.slice(from, from + 1_000));
      const fetchAll = async (): Promise<Row[]> =>
        (await redis.lrange(key, 0, -1)).map((record) => JSON.parse(record));
      return { fetchAll, search: async (question) => bestByOverlap(await fetchAll(), question) };
    },
    bare: {
      write(memories) {
        const fields = memories.map(bareRow).flatMap((row) => [row[2] as string, JSON.stringify(row)]);
        return redis
          .multi()
          .hset(`bare:${(memories[0] as MemoryInput).entityId}`, fields)
          .exec();
      },
      erase: (entityId) => redis.multi().hlen(`bare:${entityId}`).unlink(`bare:${entityId}`).exec(),
    },
    close: () => redis.quit(),
  };
}
