import { HttpError } from "../http/failure.js";
import type { Key } from "./key.js";

export class KeyRefusal extends HttpError {
  /** For the log, since some clients take a refusal for an empty result. Only of a key with a good signature. */
  readonly keyId?: string;

  constructor(message: string, key?: Key) {
    super(401, "PERMISSION_DENIED", message, { "WWW-Authenticate": "Bearer" });
    this.keyId = key?.id;
  }
}

export class NoKey extends KeyRefusal {
  constructor() {
    super("No key was sent. Send one as Authorization: Bearer KEY; `casemem keys create` makes one.");
  }
}
