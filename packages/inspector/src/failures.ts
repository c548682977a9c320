/** No answer said what became of a call, so a change may have been made all the same. */
export class Unanswered extends Error {}

const FIELD_NAMES: Record<string, string> = {
  entityId: "The person's id",
  entityIds: "The person's id",
  tenantId: "The tenant",
  domain: "The domain",
  domains: "The domain",
  caseId: "The case or thread",
  reference: "The ticket or matter",
  question: "The message",
  terms: "The list of names, or one name in it,",
  text: "The text",
  head: "The head",
  asOf: "The date",
  createdBefore: "The number of days",
  timeZone: "The time zone",
};
const SCHEMA_REFUSAL = /^The request is not valid\. (?:\w+\.)*(\w+)(?:\[\d+\])?: (.*)/;

/** The server refuses a request in the terms of its API, which the person who filled in a form has never seen. */
export function inPlainWords(message: string): string {
  const [, field, problem = ""] = SCHEMA_REFUSAL.exec(message) ?? [];
  if (field === undefined) return message;
  const most = /^Too big.*<=(\d+)/.exec(problem)?.[1];
  const name = FIELD_NAMES[field] ?? field;
  if (most !== undefined) return `${name} is past its limit of ${Number(most).toLocaleString("en")}.`;
  return /^(Too small|must be given)/.test(problem) ? `${name} is missing.` : `${name} is not valid.`;
}
