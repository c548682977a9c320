import { dirname } from "node:path";
import { jsonStore } from "@casemem/memory-json";
import { runCaseMemoryStoreContract } from "@casemem/testkit";
import { filesIn, temporaryPath } from "./support.js";

runCaseMemoryStoreContract(
  "json",
  async (options) => {
    const path = temporaryPath();
    const reopen = (given) => jsonStore({ ...given, path });
    return { store: await reopen(options), reopen, dump: () => JSON.stringify(filesIn(dirname(path))) };
  },
  { lacks: [] },
);
