import backend from "@casemem/memory-honcho";
import { runServiceContract } from "../../core/test/service/service-suite.js";
import { fakeHoncho } from "./fake.js";

runServiceContract(backend, fakeHoncho);
