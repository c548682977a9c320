import backend from "@casemem/memory-hindsight";
import { runServiceContract } from "../../core/test/service/service-suite.js";
import { fakeHindsight } from "./fake.js";

runServiceContract(backend, fakeHindsight);
