import backend from "@casemem/memory-hindsight";
import { fakeHindsight, runServiceContract } from "@casemem/test-support/services";

runServiceContract(backend, fakeHindsight, ["keyword-search"]);
