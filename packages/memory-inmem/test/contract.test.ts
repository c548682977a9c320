import { inMemoryStore } from "@casemem/memory-inmem";
import { runCaseMemoryStoreContract } from "@casemem/testkit";

runCaseMemoryStoreContract("inmem", inMemoryStore, { lacks: ["durable", "scrub", "reopen", "dump"] });
