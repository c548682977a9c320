import { type Query, setTenantSql } from "./database.js";

// Replaces a table with a copy of its live rows, and locks it only to add the last changes. All of it is one
// transaction, so a failure or a kill leaves no second copy of anyone's data.

/** The statements, as text, that make a new table of this name like `$1` in all that `LIKE` leaves out. */
const LIKENESS = `
  SELECT format('ALTER TABLE %s OWNER TO %s', $1::text, relowner::regrole) FROM pg_class WHERE oid = $1::text::regclass
  UNION ALL
  SELECT format('GRANT %s ON %s TO %s %s', privilege_type, $1::text,
    CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END)
  FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner))) WHERE oid = $1::text::regclass
  UNION ALL
  SELECT format('ALTER TABLE %s %s', $1::text, setting) FROM pg_class, unnest(ARRAY[
    'SET (' || array_to_string(reloptions, ', ') || ')',
    CASE WHEN relrowsecurity THEN 'ENABLE ROW LEVEL SECURITY' END,
    CASE WHEN relforcerowsecurity THEN 'FORCE ROW LEVEL SECURITY' END
  ]) setting WHERE oid = $1::text::regclass AND setting IS NOT NULL
  UNION ALL
  SELECT format('ALTER TABLE %s ALTER %I SET STATISTICS %s', $1::text, attname, attstattarget)
  FROM pg_attribute WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped AND attstattarget >= 0
  UNION ALL
  SELECT format('ALTER INDEX %s ALTER %s SET STATISTICS %s', indexrelid::regclass, attnum, attstattarget)
  FROM pg_index JOIN pg_attribute ON attrelid = indexrelid
  WHERE indrelid = $1::text::regclass AND indkey[attnum - 1] = 0 AND attstattarget >= 0
  UNION ALL
  SELECT format('CREATE POLICY %I ON %s AS %s FOR %s TO %s %s %s', policyname, $1::text, permissive, cmd,
    (SELECT string_agg(quote_ident(role), ', ') FROM unnest(roles) role),
    'USING (' || qual || ')', 'WITH CHECK (' || with_check || ')')
  FROM pg_policies WHERE (quote_ident(schemaname), tablename) = (SELECT relnamespace::regnamespace::text, relname FROM pg_class WHERE oid = $1::text::regclass)
  UNION ALL
  SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = $1::text::regclass
  UNION ALL
  SELECT format('COMMENT ON TABLE %s IS %L', $1::text, obj_description($1::text::regclass, 'pg_class'))`;

/** The views that read `$1`, each with whether this role may define it anew, and the statement that does. */
const VIEWS = `
  SELECT DISTINCT r.oid AS rule, pg_has_role(relowner, 'USAGE') AND has_schema_privilege(relnamespace, 'CREATE') AS is_ours,
    format('CREATE OR REPLACE VIEW %s %s AS %s', v.oid::regclass,
      'WITH (' || array_to_string(reloptions, ', ') || ')', rtrim(pg_get_viewdef(v.oid), ';')) AS definition
  FROM pg_depend JOIN pg_rewrite r ON classid = 'pg_rewrite'::regclass AND r.oid = objid JOIN pg_class v ON v.oid = ev_class
  WHERE refclassid = 'pg_class'::regclass AND refobjid = $1::text::regclass
    AND relkind = 'v' AND relpersistence = 'p' AND rulename = '_RETURN'`;

/** Whether this role may replace `$1`, and the table has nothing that a copy would lack. */
const CAN_BE_COPIED = `
  SELECT pg_has_role(relowner, 'USAGE') AND has_schema_privilege(relnamespace, 'CREATE')
    AND relkind = 'r' AND relpersistence = 'p' AND reltablespace = 0 AND relreplident = 'd'
    AND NOT EXISTS (SELECT FROM pg_inherits WHERE t.oid IN (inhrelid, inhparent))
    AND NOT EXISTS (SELECT FROM pg_constraint WHERE contype = 'f' AND t.oid IN (conrelid, confrelid))
    AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = t.oid AND (attacl IS NOT NULL OR attidentity <> ''))
    AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = t.oid AND tgenabled <> 'O')
    AND NOT EXISTS (SELECT FROM pg_publication_tables WHERE quote_ident(schemaname) = relnamespace::regnamespace::text)
    AND NOT EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = t.oid
      AND classid <> ALL ('{pg_class, pg_type, pg_constraint, pg_attrdef, pg_trigger, pg_policy}'::regclass[])
      AND NOT (classid = 'pg_rewrite'::regclass AND objid IN (SELECT rule FROM (${VIEWS}) views WHERE is_ours)))
    AND NOT EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_type'::regclass AND refobjid = reltype AND deptype = 'n')
  FROM pg_class t WHERE oid = $1::text::regclass`;

export async function canBeCopied(query: Query, table: string): Promise<boolean> {
  return (await query<[boolean]>(CAN_BE_COPIED, [table]))[0]?.[0] === true;
}

/** In an order that a table and its copy share. */
async function indexesOf(query: Query, table: string): Promise<[qualified: string, name: string][]> {
  return query(
    `SELECT indexrelid::regclass::text, quote_ident(relname) FROM pg_index JOIN pg_class ON oid = indexrelid
     WHERE indrelid = $1::text::regclass
     ORDER BY indisprimary, indisunique, substring(pg_get_indexdef(indexrelid) FROM ' USING .*')`,
    [table],
  );
}

/** Those whose rows this role can see only one tenant at a time, or nothing if it sees the whole table. */
async function tenantsBehindPolicies(
  query: Query,
  schema: string,
  table: string,
): Promise<string[] | undefined> {
  const [isBound] = (await query<[boolean]>("SELECT row_security_active($1::text)", [table])).flat();
  if (!isBound) return undefined;
  const listing = (value: string): string => `set_config('casemem.list_tenants', '${value}', true)`;
  const tenants = await query<[string]>(
    `${setTenantSql(" ")}, ${listing("on")}; SELECT DISTINCT tenant_id FROM "${schema}".casemem_entities`,
  );
  await query(`SELECT ${listing("off")}`);
  return tenants.flat();
}

/**
 * Copies a table that `canBeCopied` while it is in use, within the transaction of `query`. Resolves to the step that
 * puts the copy in its place, which must have the table's ACCESS EXCLUSIVE lock.
 */
export async function copyTable(query: Query, schema: string, name: string): Promise<() => Promise<void>> {
  const [table, copy] = [`"${schema}".${name}`, `"${schema}".${name}_copy`];
  // The two added columns name the version of the row that each was copied from.
  await query(`SET LOCAL jit = off; SET LOCAL work_mem = '128MB';
    CREATE TABLE ${copy} (LIKE ${table} INCLUDING ALL, copied_at tid, copied_xmin xid)`);
  const columns = await query<[string]>(
    `SELECT quote_ident(attname) FROM pg_attribute
     WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''`,
    [table],
  );
  const insert = `INSERT INTO ${copy} (${columns}, copied_at, copied_xmin) SELECT ${columns}, ctid, xmin FROM ${table}`;
  // One statement, so one snapshot. Its last condition makes the delete come first, which frees the keys.
  const catchUp = (among: string): string => `WITH differing AS MATERIALIZED (
      SELECT t.at AS missing, c.at AS stale FROM (SELECT ctid AS at, xmin AS made FROM ${table} WHERE ${among}) t
      FULL JOIN (SELECT ctid AS at, copied_at, copied_xmin FROM ${copy} WHERE ${among}) c
        ON t.at = copied_at AND made = copied_xmin
      WHERE t.at IS NULL OR c.at IS NULL
    ), deleted AS (DELETE FROM ${copy} WHERE ctid = ANY(ARRAY(SELECT stale FROM differing)) RETURNING 1)
    ${insert} WHERE ctid = ANY(ARRAY(SELECT missing FROM differing)) AND (SELECT count(*) FROM deleted) >= 0`;

  // The second pass adds what changed during the first, so that little is left for the lock.
  const tenants = await tenantsBehindPolicies(query, schema, table);
  for (const pass of [(among: string) => `${insert} WHERE ${among}`, catchUp]) {
    if (!tenants) await query(pass("true"));
    for (const tenantId of tenants ?? [])
      await query(`${setTenantSql(tenantId)}; ${pass("tenant_id = current_setting('casemem.tenant_id')")}`);
  }

  return async () => {
    const likeness = await query<[string]>(LIKENESS, [table]);
    const views = await query<[string]>(`SELECT definition FROM (${VIEWS}) views`, [table]);
    // This pass sees every row or fails, so no policy can make the copy lose one.
    await query(
      `ALTER TABLE ${table} NO FORCE ROW LEVEL SECURITY; SET LOCAL row_security = off; ${catchUp("true")}`,
    );
    const [indexes, copiedIndexes] = [await indexesOf(query, table), await indexesOf(query, copy)];
    // Default privileges may have granted the copy to roles that the table is not.
    const strangers = await query<[string]>(
      `SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
       FROM pg_class, aclexplode(relacl) WHERE oid = $1::text::regclass`,
      [copy],
    );
    const steps = [
      `ALTER TABLE ${table} RENAME TO ${name}_former`,
      `ALTER TABLE ${copy} DROP copied_at, DROP copied_xmin`,
      `ALTER TABLE ${copy} RENAME TO ${name}`,
      ...views.flat(),
      `DROP TABLE "${schema}".${name}_former`,
      ...copiedIndexes.map(([index], i) => `ALTER INDEX ${index} RENAME TO ${indexes[i]?.[1]}`),
      ...strangers.map(([role]) => `REVOKE ALL ON ${table} FROM ${role}`),
      ...likeness.flat(),
    ];
    await query(steps.join(";\n"));
  };
}
