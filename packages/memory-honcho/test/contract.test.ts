import backend from "@casemem/memory-honcho";
import { fakeHoncho, runServiceContract } from "@casemem/test-support/services";

runServiceContract(backend, () => fakeHoncho({ embedsLate: true }), [
  "caller-ids",
  "keyword-search",
  "read-your-writes",
]);
