import { type Probe, recordBytes } from "./records.js";
import { SCAN_WASM } from "./scan.generated.js";

/** Small enough to stay in the processor's cache between being copied and being read. */
export const BLOCK_BYTES: number = 64 * 1024;
// The question comes first, at two bytes for each of up to 16,384 dimensions.
const BLOCK_AT = 32 * 1024;
const COSINES_AT = BLOCK_AT + BLOCK_BYTES;

interface Kernel {
  memory: { buffer: ArrayBuffer };
  scan(questionBytes: number, questionLength: number, at: number, end: number, out: number): void;
}

/** TypeScript declares this only together with the DOM. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernel };
};

let kernel: Kernel | undefined;

/**
 * Writes the cosine of each record, or NaN for an empty one, to its place in `cosines`.
 * Blocks are copied through the process's one small WebAssembly memory. Such a memory reserves gigabytes of
 * addresses and never shrinks, so no index has its own.
 */
export function scanBlocks(probe: Probe, blocks: Map<number, Uint8Array>, cosines: Float64Array): void {
  kernel ??= new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(SCAN_WASM, "base64"))).exports;
  const { buffer } = kernel.memory;
  const bytes = new Uint8Array(buffer);
  const stride = recordBytes(probe.dimensions);
  new Int16Array(buffer).set(probe.values);
  let used = 0;
  for (const [first, block] of blocks) {
    const count = Math.min(block.length / stride, cosines.length - first);
    bytes.set(block, BLOCK_AT);
    kernel.scan(probe.values.byteLength, probe.length, BLOCK_AT, BLOCK_AT + count * stride, COSINES_AT);
    cosines.set(new Float64Array(buffer, COSINES_AT, count), first);
    used = Math.max(used, block.length);
  }
  // No copy stays behind to outlive an erasure.
  bytes.fill(0, 0, probe.values.byteLength).fill(0, BLOCK_AT, BLOCK_AT + used);
}
