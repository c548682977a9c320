import { createHmac } from "node:crypto";

/** Without the secret, nobody can test a guess against it. Each purpose has hashes of its own. */
export function keyedHash(secret: string, purpose: "access" | "mem0", value: unknown): string {
  return createHmac("sha256", secret)
    .update(JSON.stringify([purpose, value]))
    .digest("hex")
    .slice(0, 32);
}
