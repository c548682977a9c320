import backend from "@casemem/memory-mem0";
import { fakeMem0, runServiceContract } from "@casemem/test-support/services";

runServiceContract(backend, fakeMem0, ["caller-ids", "complete-erasure", "keyword-search"]);
