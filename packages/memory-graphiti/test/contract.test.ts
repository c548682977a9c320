import backend from "@casemem/memory-graphiti";
import { fakeGraphiti, runServiceContract } from "@casemem/test-support/services";

runServiceContract(
  backend,
  fakeGraphiti,
  ["caller-ids", "durable", "erase-by-id", "erase-case", "expiry", "keyword-search", "read-your-writes"],
  { domains: ["support", "billing", "sales"] },
);
