import MiniSearch from "minisearch";
import { type Peer, type Row, type Searcher, TOP } from "./peer.js";

/** MiniSearch with its defaults. */
export function miniSearchOver(rows: Row[]): Searcher["search"] {
  const index = new MiniSearch<Row>({ fields: ["text"] });
  index.addAll(rows);
  return (question) =>
    index
      .search(question)
      .slice(0, TOP)
      .map(({ id }) => ({ id, text: "" }));
}

export function miniSearchPeer(): Peer {
  return {
    name: "MiniSearch",
    async searcher(memories) {
      const rows = memories.map(({ text }, id) => ({ id, text }));
      return { search: miniSearchOver(rows), fetchAll: () => rows };
    },
    close() {},
  };
}
