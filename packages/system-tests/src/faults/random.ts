import { hash } from "node:crypto";

/** Gives whole numbers below its argument. */
export type Random = (below: number) => number;

export function seeded(...seed: (string | number)[]): Random {
  let draws = 0;
  return (below) => Number.parseInt(hash("md5", `${seed} ${draws++}`).slice(0, 12), 16) % below;
}
