import backend from "@casemem/memory-graphiti";
import { runServiceContract } from "../../core/test/service/service-suite.js";
import { fakeGraphiti } from "./fake.js";

runServiceContract(backend, fakeGraphiti, { domains: ["support", "billing", "sales"] });
