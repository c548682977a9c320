export * from "@casemem/test-support/sqlite";
