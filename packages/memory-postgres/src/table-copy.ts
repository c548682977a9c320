import type { Query } from "./database.js";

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

/** Whether this role sees every row of `$1` and may replace it, and the table has nothing that a copy would lack. */
const CAN_BE_COPIED = `
  SELECT pg_has_role(relowner, 'USAGE') AND has_schema_privilege(relnamespace, 'CREATE') AND NOT row_security_active(oid)
    AND relkind = 'r' AND relpersistence = 'p' AND reltablespace = 0 AND relreplident = 'd'
    AND NOT EXISTS (SELECT FROM pg_inherits WHERE t.oid IN (inhrelid, inhparent))
    AND NOT EXISTS (SELECT FROM pg_constraint WHERE contype = 'f' AND t.oid IN (conrelid, confrelid))
    AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = t.oid AND (attacl IS NOT NULL OR attidentity <> ''))
    AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = t.oid AND tgenabled <> 'O')
    AND NOT EXISTS (SELECT FROM pg_publication_tables WHERE quote_ident(schemaname) = relnamespace::regnamespace::text)
    AND NOT EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = t.oid
      AND classid <> ALL ('{pg_class, pg_type, pg_constraint, pg_attrdef, pg_trigger, pg_policy}'::regclass[]))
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

/**
 * Copies a table that `canBeCopied` while it is in use, within the transaction of `query`. Resolves to the step that
 * puts the copy in its place, which must have the table's ACCESS EXCLUSIVE lock.
 */
export async function copyTable(query: Query, schema: string, name: string): Promise<() => Promise<void>> {
  const [table, copy] = [`"${schema}".${name}`, `"${schema}".${name}_copy`];
  // The two added columns name the version of the row that each was copied from.
  await query(`SET LOCAL row_security = off; SET LOCAL jit = off; SET LOCAL work_mem = '64MB';
    CREATE TABLE ${copy} (LIKE ${table} INCLUDING ALL, copied_at tid, copied_xmin xid)`);
  const columns = await query<[string]>(
    `SELECT quote_ident(attname) FROM pg_attribute
     WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''`,
    [table],
  );
  const insert = `INSERT INTO ${copy} (${columns}, copied_at, copied_xmin) SELECT ${columns}, ctid, xmin FROM ${table} t`;
  const isSame = "t.ctid = c.copied_at AND t.xmin = c.copied_xmin";
  await query(insert);

  return async () => {
    await query(`DELETE FROM ${copy} c WHERE NOT EXISTS (SELECT FROM ${table} t WHERE ${isSame});
      ${insert} WHERE NOT EXISTS (SELECT FROM ${copy} c WHERE ${isSame})`);
    const likeness = await query<[string]>(LIKENESS, [table]);
    const [indexes, copiedIndexes] = [await indexesOf(query, table), await indexesOf(query, copy)];
    // Default privileges may have granted the copy to roles that the table is not.
    const strangers = await query<[string]>(
      `SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
       FROM pg_class, aclexplode(relacl) WHERE oid = $1::text::regclass`,
      [copy],
    );
    const steps = [
      `DROP TABLE ${table}`,
      `ALTER TABLE ${copy} DROP copied_at, DROP copied_xmin`,
      `ALTER TABLE ${copy} RENAME TO ${name}`,
      ...copiedIndexes.map(([index], i) => `ALTER INDEX ${index} RENAME TO ${indexes[i]?.[1]}`),
      ...strangers.map(([role]) => `REVOKE ALL ON ${table} FROM ${role}`),
      ...likeness.flat(),
    ];
    await query(steps.join(";\n"));
  };
}
