export * from "@casemem/test-support/json";
