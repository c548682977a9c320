// pg exports this module for custom queries, and @types/pg leaves it out.
declare module "pg/lib/utils.js" {
  const utils: { prepareValue(value: unknown): string | Buffer | null };
  export default utils;
}
