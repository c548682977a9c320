import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";

const ALGORITHM = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const NAME_BYTES = 16;
export const KEY_BYTES = 32;

/** A random nonce, the ciphertext and its tag. `context` is not stored, and must be the same to open it. */
export function encrypt(key: Uint8Array, plain: Uint8Array, context: string): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(ALGORITHM, key, nonce).setAAD(Buffer.from(context));
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

/** Nothing if the key or the context is another, or if a byte has changed. */
export function decrypt(key: Uint8Array, sealed: Buffer, context: string): Buffer | undefined {
  if (sealed.length < NONCE_BYTES + TAG_BYTES) return undefined;
  const decipher = createDecipheriv(ALGORITHM, key, sealed.subarray(0, NONCE_BYTES), {
    authTagLength: TAG_BYTES,
  });
  decipher.setAAD(Buffer.from(context)).setAuthTag(sealed.subarray(-TAG_BYTES));
  const plain = decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES));
  try {
    decipher.final();
  } catch {
    return undefined;
  }
  return plain;
}

/** For a handle, and for anything else that must never repeat. */
export function randomName(): string {
  return randomBytes(NAME_BYTES).toString("base64url");
}

/** Two independent keys: one encrypts, and one gives ids the names that they are stored under. */
export class KeyPair {
  readonly bytes: Buffer;
  readonly #forCipher: Buffer;
  readonly #forNames: Buffer;

  constructor(bytes: Buffer = randomBytes(2 * KEY_BYTES)) {
    this.bytes = bytes;
    this.#forCipher = bytes.subarray(0, KEY_BYTES);
    this.#forNames = bytes.subarray(KEY_BYTES);
  }

  /** `kind` keeps one id from having the same name in two roles. */
  name(kind: string, id: string): string {
    return createHmac("sha256", this.#forNames)
      .update(`${kind}\0${id}`)
      .digest()
      .toString("base64url", 0, NAME_BYTES);
  }

  encrypt(plain: Uint8Array, context: string): Buffer {
    return encrypt(this.#forCipher, plain, context);
  }

  decrypt(sealed: Buffer, context: string): Buffer | undefined {
    return decrypt(this.#forCipher, sealed, context);
  }

  /** Encrypts a JSON value, as base64. */
  seal(value: object, context: string): string {
    return this.encrypt(Buffer.from(JSON.stringify(value)), context).toString("base64");
  }

  open<T extends object>(sealed: string, context: string): T | undefined {
    const plain = this.decrypt(Buffer.from(sealed, "base64"), context);
    return plain && (JSON.parse(plain.toString()) as T);
  }
}
