import backend from "@casemem/memory-honcho";
import { fakeHoncho, runServiceContract } from "@casemem/test-support/services";

runServiceContract(backend, fakeHoncho, ["caller-ids", "keyword-search"]);
