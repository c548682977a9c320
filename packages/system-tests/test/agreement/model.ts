import { isDeepStrictEqual } from "node:util";

const HALF_LIFE_MS = 30 * 86_400_000;

const matches = (memory, fields) =>
  Object.entries(fields).every(([name, value]) => value === undefined || memory[name] === value);
const content = ({ storedAt: _storedAt, ...rest }) => rest;

/** The rules of a store, over one array in write order. It shares no code with the product. */
export class Model {
  memories = [];
  now = Date.UTC(2024, 0, 1);

  isLive = (memory) => !(memory.expiresAt <= this.now);

  conflicts({ tenantId, entityId, memoryId, domain }) {
    return this.memories.some(
      (old) => memoryId && matches(old, { tenantId, entityId, memoryId }) && old.domain !== domain,
    );
  }

  store(input) {
    const { tenantId, entityId, memoryId } = input;
    const at = this.memories.findIndex((old) => matches(old, { tenantId, entityId, memoryId }));
    const old = this.memories[at];
    const storedAt = new Date(this.now);
    const memory = {
      attributes: {},
      ...input,
      createdAt: input.createdAt ?? old?.createdAt ?? storedAt,
      storedAt,
    };
    if (!old) this.memories.push(memory);
    else if (!isDeepStrictEqual(content(old), content(memory))) this.memories[at] = memory;
  }

  remove(fields, condition = (_memory) => true) {
    const before = this.memories.length;
    this.memories = this.memories.filter((memory) => !(matches(memory, fields) && condition(memory)));
    return before - this.memories.length;
  }

  scan({ includeExpired, limit: _limit, ...fields }) {
    return this.memories
      .filter((memory) => matches(memory, fields) && (includeExpired || this.isLive(memory)))
      .sort((a, b) => Buffer.compare(Buffer.from(a.entityId), Buffer.from(b.entityId)));
  }

  /** Every match, ignoring `limit`. Relevance is not modelled, and comes out as chronological. */
  query({ tenantId, entityIds, domain, caseId, question, attributes = {}, since, until, order }) {
    const words = question?.split(" ");
    const salience = ({ importance = 1, createdAt }) =>
      order === "salience" ? importance * 0.5 ** ((this.now - createdAt) / HALF_LIFE_MS) : 0;
    return this.memories
      .filter(
        (memory) =>
          matches(memory, { tenantId, domain, caseId }) &&
          entityIds.includes(memory.entityId) &&
          matches(memory.attributes, attributes) &&
          this.isLive(memory) &&
          !(memory.createdAt < since || memory.createdAt >= until) &&
          (!words || memory.text.split(" ").some((word) => words.includes(word))),
      )
      .reverse()
      .sort(
        (a, b) =>
          salience(b) - salience(a) ||
          b.createdAt - a.createdAt ||
          Buffer.compare(Buffer.from(a.entityId), Buffer.from(b.entityId)),
      );
  }
}
