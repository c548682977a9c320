import backend from "@casemem/memory-mem0";
import { runServiceContract } from "../../core/test/service/service-suite.js";
import { fakeMem0 } from "./fake.js";

runServiceContract(backend, fakeMem0);
