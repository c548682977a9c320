-- Older releases can use the store: no. One that is already running must fail too, so its functions go, and each
-- table that it locks before a change loses the name of a column that it needs.

-- In the order in which the store's calls lock them, so that this cannot deadlock with one.
LOCK {{schema}}.casemem_entities, {{schema}}.casemem_memories, {{schema}}.casemem_holds, {{schema}}.casemem_tickets;

-- Restoring a backup of format 2 with --clean leaves these, which that backup never had.
DROP TABLE IF EXISTS {{schema}}.casemem_store;
DROP FUNCTION IF EXISTS {{schema}}.casemem_fetch_3, {{schema}}.casemem_add_3;

-- What is known of the store as a whole, by name. Its id is random, and is kept for life.
CREATE TABLE {{schema}}.casemem_store (
  name text COLLATE "C" PRIMARY KEY,
  value text NOT NULL
);
INSERT INTO {{schema}}.casemem_store VALUES ('id', gen_random_uuid());

ALTER TABLE {{schema}}.casemem_entities RENAME epoch TO epoch_stamp;

-- Release 0.1.0 erases an entity by its ids alone, and applications' own queries need those names.
CREATE OR REPLACE FUNCTION {{schema}}.casemem_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE 'only casemem of stored format 3 or later may delete from casemem_entities' USING ERRCODE = 'undefined_column';
END $$;
CREATE TRIGGER casemem_format BEFORE DELETE ON {{schema}}.casemem_entities FOR EACH STATEMENT
  WHEN (current_setting('casemem.format', true) IS DISTINCT FROM '3') EXECUTE FUNCTION {{schema}}.casemem_refuse();

-- terms has a hash of each of a memory's words, signs a bit for each dimension of its vector, and rounded ten bits.
-- In a memory that was stored without them they are null until a large search of the tenant has read it, so adding
-- them rewrites no row.
ALTER TABLE {{schema}}.casemem_memories ADD terms integer[], ADD signs bit varying, ADD rounded bytea;
ALTER TABLE {{schema}}.casemem_memories
  ALTER terms SET STATISTICS 0, ALTER terms SET STORAGE EXTERNAL, ALTER signs SET STATISTICS 0,
  ALTER rounded SET STATISTICS 0, ALTER rounded SET STORAGE MAIN, ALTER embedding SET STORAGE EXTERNAL;
CREATE INDEX casemem_memories_unindexed ON {{schema}}.casemem_memories (tenant_id) WHERE terms IS NULL;
-- Every search reads the whole of the pending list, which is why that is short.
CREATE INDEX casemem_memories_by_terms ON {{schema}}.casemem_memories USING gin (terms)
  WITH (gin_pending_list_limit = 128) WHERE terms IS NOT NULL;

-- Native search had a column and an index for each language.
DO $$
DECLARE
  former name;
BEGIN
  FOR former IN SELECT attname FROM pg_attribute
    WHERE attrelid = '{{schema}}.casemem_memories'::regclass AND attname ~ '^terms_[a-z]+$' AND attgenerated = 's'
      AND EXISTS (SELECT FROM {{schema}}.casemem_migrations WHERE name LIKE 'native_search' || substr(attname, 6) || '%')
  LOOP
    EXECUTE format('ALTER TABLE {{schema}}.casemem_memories DROP %I', former);
  END LOOP;
END $$;
DROP FUNCTION IF EXISTS {{schema}}.casemem_terms, {{schema}}.casemem_scope_term;

-- restricts is true for a hold that also stops the use of what it covers.
ALTER TABLE {{schema}}.casemem_holds RENAME hold_id TO id;
ALTER TABLE {{schema}}.casemem_holds ADD restricts boolean NOT NULL DEFAULT false;

-- A ticket's key is made of digests, as core's ticketKey makes it, so that it names nobody. A change of type reaches
-- every tenant's rows under row-level security, and rewrites the table, which leaves no id in its files.
CREATE FUNCTION {{schema}}.casemem_digest(VARIADIC ids text[]) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT left(encode(sha256(string_agg(convert_to(id, 'UTF8'), decode('00', 'hex') ORDER BY nth)), 'hex'), 24)
  FROM unnest(ids) WITH ORDINALITY given(id, nth)
$$;
ALTER TABLE {{schema}}.casemem_tickets
  ALTER entity_id TYPE text COLLATE "C" USING {{schema}}.casemem_digest(tenant_id, entity_id)
    || {{schema}}.casemem_digest(tenant_id, entity_id, domain)
    || {{schema}}.casemem_digest(tenant_id, entity_id, domain, case_id),
  ALTER domain TYPE text COLLATE "C" USING '',
  ALTER case_id TYPE text COLLATE "C" USING '';
DROP FUNCTION {{schema}}.casemem_digest;
ALTER TABLE {{schema}}.casemem_tickets DROP domain, DROP case_id;
ALTER TABLE {{schema}}.casemem_tickets RENAME entity_id TO key;
ALTER TABLE {{schema}}.casemem_tickets ADD PRIMARY KEY (tenant_id, key);

-- An entity's version with those of the wanted rows that exist and are not restricted, or else with one row of nulls.
CREATE FUNCTION {{schema}}.casemem_fetch_3(tenant text, entity text, in_domain text, wanted bigint[])
RETURNS TABLE (
  seq bigint, stamp bigint, domain text, memory_id text, case_id text, fact_id text, source_id text,
  "text" text, attributes text, importance double precision, created_at bigint, stored_at bigint, expires_at bigint,
  entity_stamp bigint, epoch bigint
)
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_sort = off AS $$
#variable_conflict use_column
BEGIN
  PERFORM set_config('casemem.tenant_id', tenant, true);
  RETURN QUERY
  SELECT m.*, e.stamp, e.epoch_stamp FROM {{schema}}.casemem_entities e
  LEFT JOIN (
    SELECT one.* FROM unnest(wanted) place, LATERAL (
      SELECT seq, stamp, domain, memory_id, case_id, fact_id, source_id,
        text, attributes, importance, created_at, stored_at, expires_at
      FROM {{schema}}.casemem_memories
      WHERE tenant_id = tenant AND entity_id = entity AND seq > 0 AND seq BETWEEN place AND place AND domain = in_domain
      ORDER BY seq LIMIT 1
    ) one
    WHERE NOT ARRAY['', one.case_id] && ARRAY(
      SELECT coalesce(h.case_id, '') FROM {{schema}}.casemem_holds h
      WHERE h.tenant_id = tenant AND h.entity_id = entity AND h.restricts AND (h.domain IS NULL OR h.domain = in_domain)
    )
  ) m ON true
  WHERE e.tenant_id = tenant AND e.entity_id = entity;
END $$;

-- Adds one memory in a transaction of one statement. It does nothing, and leaves new_seq null, if the id exists,
-- another change came first, the caller has stopped waiting, or a snapshot could outlast a statement.
CREATE FUNCTION {{schema}}.casemem_add_3(
  writer_space int, deadline_ms bigint, tenant text, new_stamp bigint,
  new_entity_id text, new_domain text, new_memory_id text, new_case_id text, new_fact_id text, new_source_id text,
  new_text text, new_attributes text, new_importance double precision,
  new_created_at bigint, new_stored_at bigint, new_expires_at bigint, new_embedder_id text, new_embedding bytea,
  new_terms integer[], new_signs bit varying, new_rounded bytea,
  OUT clock_ms bigint, OUT new_seq bigint, OUT old_stamp bigint, OUT new_epoch bigint
)
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
  locked boolean := pg_try_advisory_xact_lock(writer_space, (pg_current_xact_id()::text::bigint % 2147483648)::int);
  named text := set_config('casemem.tenant_id', tenant, true);
BEGIN
  clock_ms := floor(date_part('epoch', clock_timestamp()) * 1000);
  IF NOT locked OR clock_ms >= deadline_ms OR current_setting('transaction_isolation') <> 'read committed' THEN
    RETURN;
  END IF;
  SELECT stamp INTO old_stamp FROM {{schema}}.casemem_entities WHERE tenant_id = tenant AND entity_id = new_entity_id;
  PERFORM FROM {{schema}}.casemem_memories
  WHERE tenant_id = tenant AND memory_id = new_memory_id AND entity_id = new_entity_id;
  IF FOUND THEN
    RETURN;
  END IF;
  INSERT INTO {{schema}}.casemem_entities AS e (tenant_id, entity_id, stamp, epoch_stamp, last_seq)
  VALUES (tenant, new_entity_id, new_stamp, new_stamp, 1)
  ON CONFLICT (tenant_id, entity_id) DO UPDATE SET stamp = new_stamp, last_seq = e.last_seq + 1 WHERE e.stamp = old_stamp
  RETURNING last_seq, epoch_stamp INTO new_seq, new_epoch;
  -- That may have waited for the row, behind an erasure.
  clock_ms := floor(date_part('epoch', clock_timestamp()) * 1000);
  IF new_seq IS NULL THEN
    RETURN;
  ELSIF clock_ms >= deadline_ms THEN
    RAISE 'the caller has stopped waiting' USING ERRCODE = 'query_canceled';
  ELSIF EXISTS (
    SELECT FROM {{schema}}.casemem_holds WHERE tenant_id = tenant AND entity_id = new_entity_id AND restricts
      AND (domain IS NULL OR domain = new_domain) AND (case_id IS NULL OR case_id = new_case_id)
  ) THEN
    RAISE 'a hold restricts this place' USING ERRCODE = 'CM002';
  ELSIF new_seq = 1 THEN
    old_stamp := NULL;
  END IF;
  INSERT INTO {{schema}}.casemem_memories (
    seq, tenant_id, stamp, entity_id, domain, memory_id, case_id, fact_id, source_id, text, attributes, importance,
    created_at, stored_at, expires_at, embedder_id, embedding, terms, signs, rounded
  ) VALUES (
    new_seq, tenant, new_stamp, new_entity_id, new_domain, new_memory_id, new_case_id, new_fact_id, new_source_id,
    new_text, new_attributes, new_importance, new_created_at, new_stored_at, new_expires_at, new_embedder_id, new_embedding,
    new_terms, new_signs, new_rounded
  );
END $$;

-- The new objects take the owner and the grants of the old ones, so that every role keeps working.
DO $$
DECLARE
  object record;
  granted record;
BEGIN
  FOR object IN
    SELECT 'TABLE {{schema}}.casemem_store' AS name, relowner AS owner, relacl AS acl
    FROM pg_class WHERE oid = '{{schema}}.casemem_memories'::regclass
    UNION ALL
    SELECT 'FUNCTION {{schema}}.' || replace(proname, '_2', '_3'), proowner, coalesce(proacl, acldefault('f', proowner))
    FROM pg_proc WHERE oid IN ('{{schema}}.casemem_fetch_2'::regproc, '{{schema}}.casemem_add_2'::regproc)
    UNION ALL
    SELECT 'FUNCTION {{schema}}.casemem_refuse', proowner, acldefault('f', proowner)
    FROM pg_proc WHERE oid = '{{schema}}.casemem_add_2'::regproc
  LOOP
    EXECUTE format('ALTER %s OWNER TO %s', object.name, object.owner::regrole);
    EXECUTE format('REVOKE ALL ON %s FROM PUBLIC', object.name);
    FOR granted IN SELECT * FROM aclexplode(object.acl) LOOP
      EXECUTE format('GRANT %s ON %s TO %s', granted.privilege_type, object.name,
        CASE granted.grantee WHEN 0 THEN 'PUBLIC' ELSE granted.grantee::regrole::text END);
    END LOOP;
  END LOOP;
END $$;

DROP FUNCTION {{schema}}.casemem_fetch, {{schema}}.casemem_add, {{schema}}.casemem_fetch_2, {{schema}}.casemem_add_2;
