import { sealing } from "@casemem/seal";
import { runCaseMemoryStoreContract } from "@casemem/testkit";
import { newMaster, temporaryFile } from "./support.js";

/** `place` gives a new store's factory and dump, and perhaps its key store. */
export function runSealed(label, place) {
  async function factory(options) {
    const { open, dump, keys = `sqlite:${temporaryFile("keys.db")}` } = place();
    const master = newMaster();
    const reopen = (given) => open({ ...given, sealing: sealing({ keys, master }) });
    return { store: await reopen(options), reopen, dump };
  }
  runCaseMemoryStoreContract(`sealed ${label}`, factory, { lacks: [] });
}
