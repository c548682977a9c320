interface ArrayKind<T> {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): T;
  new (buffer: ArrayBuffer, offset: number, length: number): T;
}

/** Lends one ranking its arrays, from a buffer that the next uses again. Allocating them costs more than a small ranking does. */
export class Arena {
  /** Weak, so that one large scope does not leave its working space behind. */
  #buffer: WeakRef<ArrayBuffer> | undefined;
  #lent = 0;

  /** Takes back every array, and grows if the last ranking needed more than there was. */
  reset(): void {
    if ((this.#buffer?.deref()?.byteLength ?? 0) < this.#lent)
      this.#buffer = new WeakRef(new ArrayBuffer(this.#lent + (this.#lent >>> 2)));
    this.#lent = 0;
  }

  /** An array that nothing else holds until the next `reset`. */
  zeros<T extends Uint8Array | Int32Array | Float32Array | Float64Array>(
    kind: ArrayKind<T>,
    length: number,
  ): T {
    const start = this.#lent;
    // Rounded up to keep every array aligned.
    this.#lent += Math.ceil((length * kind.BYTES_PER_ELEMENT) / 8) * 8;
    const buffer = this.#buffer?.deref();
    if (!buffer || buffer.byteLength < this.#lent) return new kind(length);
    return new kind(buffer, start, length).fill(0) as T;
  }
}
