import { isDeepStrictEqual } from "node:util";

const HALF_LIFE_MS = 30 * 86_400_000;

const matches = (memory, fields) =>
  Object.entries(fields).every(([name, value]) => value === undefined || memory[name] === value);
export const factOf = ({ factId, memoryId }) => factId ?? memoryId;
const content = ({ storedAt: _storedAt, ...rest }) => rest;

/** The rules of a store, over one array in write order. It shares no code with the product. */
export class Model {
  memories = [];
  holds = [];
  now = Date.UTC(2024, 0, 1);

  isLive = (memory) => !(memory.expiresAt <= this.now);

  holdsOn = (memory) =>
    this.holds.filter(({ tenantId, entityId, domain, caseId }) =>
      matches(memory, { tenantId, entityId, domain, caseId }),
    );

  isHeld = (memory) => this.holdsOn(memory).length > 0;

  isRestricted = (memory) => this.holdsOn(memory).some(({ restrict }) => restrict);

  hold(request) {
    const { tenantId, entityId, holdId, domain, caseId, restrict } = request;
    const old = this.holds.find((hold) => matches(hold, { tenantId, entityId, holdId }));
    if (!old) this.holds.push({ ...request, createdAt: new Date(this.now) });
    const isSame = !old || (old.restrict && old.domain === domain && old.caseId === caseId);
    return restrict && !isSame ? "CONFLICT" : holdId;
  }

  releaseHold(key) {
    const before = this.holds.length;
    this.holds = this.holds.filter((hold) => !matches(hold, key));
    return this.holds.length < before;
  }

  /** Whether it would change more of a held memory than its importance, or bring its expiry forward. */
  rewritesHeld(input) {
    const { tenantId, entityId, memoryId } = input;
    const old = memoryId && this.memories.find((memory) => matches(memory, { tenantId, entityId, memoryId }));
    if (!old || !this.isHeld(old)) return false;
    const kept = ({ importance: _importance, expiresAt: _expiresAt, ...rest }) => content(rest);
    return (
      (input.expiresAt ?? Infinity) < (old.expiresAt ?? Infinity) ||
      !isDeepStrictEqual(kept(old), kept({ attributes: {}, createdAt: old.createdAt, ...input }))
    );
  }

  /** The code with which a write is refused, if it is. */
  refusalOf(input) {
    const { tenantId, entityId, memoryId, domain, sourceId } = input;
    const find = (memoryId) =>
      memoryId && this.memories.find((old) => matches(old, { tenantId, entityId, memoryId }));
    const old = find(memoryId);
    if ((old?.domain ?? domain) !== domain || (sourceId !== undefined && find(sourceId)?.domain !== domain))
      return "CONFLICT";
    const repeats =
      old && isDeepStrictEqual(content(old), { attributes: {}, createdAt: old.createdAt, ...input });
    if (this.isRestricted(input) && !repeats) return "RESTRICTED";
    return this.rewritesHeld(input) ? "CONFLICT" : undefined;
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
    if (this.memories.some((memory) => matches(memory, fields) && condition(memory) && this.isHeld(memory)))
      return "CONFLICT";
    const before = this.memories.length;
    this.memories = this.memories.filter((memory) => !(matches(memory, fields) && condition(memory)));
    return before - this.memories.length;
  }

  scan({ includeExpired, withoutRestricted, limit: _limit, ...fields }) {
    return this.memories
      .filter((memory) => matches(memory, fields) && (includeExpired || this.isLive(memory)))
      .filter((memory) => !(withoutRestricted && this.isRestricted(memory)))
      .sort((a, b) => Buffer.compare(Buffer.from(a.entityId), Buffer.from(b.entityId)));
  }

  get(ref) {
    return this.memories.find((memory) => matches(memory, ref) && this.isLive(memory));
  }

  update(ref, patch) {
    const old = this.get(ref);
    if (!old) return undefined;
    const input = Object.fromEntries(
      Object.entries({ ...old, ...patch }).filter(([, value]) => value !== null),
    );
    if (this.rewritesHeld(input)) return "CONFLICT";
    if (this.isRestricted(input) && !this.isHeld(old)) return "RESTRICTED";
    this.store(input);
    // Even if the patch has made it expire.
    return this.memories.find((memory) => matches(memory, ref));
  }

  search({ entityIds, domains, where, ...rest }) {
    const all = (ids, field) => (ids === "all" ? this.memories.map((memory) => memory[field]) : ids);
    const found = this.query({
      ...rest,
      entityIds: all(entityIds, "entityId"),
      domains: all(domains, "domain"),
      attributes: where,
    });
    if (rest.order !== "oldest") return found;
    return found
      .reverse()
      .sort(
        (a, b) =>
          a.createdAt - b.createdAt || Buffer.compare(Buffer.from(a.entityId), Buffer.from(b.entityId)),
      );
  }

  /** Every match, ignoring `limit`. Relevance is not modelled, and comes out as chronological. */
  query({
    tenantId,
    entityIds,
    domain,
    domains = [domain],
    caseId,
    question,
    attributes = {},
    since,
    until,
    order,
    factId,
    asOf,
    includeSuperseded,
    isCounting,
  }) {
    const words = question?.split(" ");
    const hasWord = ({ text }) => !words || text.split(" ").some((word) => words.includes(word));
    const salience = ({ importance = 1, createdAt }) =>
      order === "salience" ? importance * 0.5 ** ((this.now - createdAt) / HALF_LIFE_MS) : 0;
    const visible = this.memories.filter(
      (memory) =>
        memory.tenantId === tenantId &&
        domains.includes(memory.domain) &&
        entityIds.includes(memory.entityId) &&
        this.isLive(memory) &&
        (isCounting || !this.isRestricted(memory)) &&
        !(memory.createdAt > asOf),
    );
    return visible
      .flatMap((memory) => {
        const versions = visible
          .filter(
            (other) =>
              other.entityId === memory.entityId &&
              other.domain === memory.domain &&
              factOf(other) === factOf(memory),
          )
          .sort((a, b) => a.createdAt - b.createdAt);
        const next = versions[versions.indexOf(memory) + 1];
        if (!includeSuperseded) return !next && versions.some(hasWord) ? memory : [];
        return hasWord(memory) ? { ...memory, ...(next && { supersededAt: next.createdAt }) } : [];
      })
      .filter(
        (memory) =>
          matches(memory, { caseId }) &&
          (factId ?? factOf(memory)) === factOf(memory) &&
          matches(memory.attributes, attributes) &&
          !(memory.createdAt < since || memory.createdAt >= until),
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
