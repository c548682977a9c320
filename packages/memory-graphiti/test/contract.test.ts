import backend from "@casemem/memory-graphiti";
import { fakeGraphiti, runServiceContract } from "@casemem/test-support/services";

runServiceContract(backend, fakeGraphiti, { domains: ["support", "billing", "sales"] });
