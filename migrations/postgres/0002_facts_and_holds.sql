-- Older releases can use the store: no. They would show superseded facts, and erase what is held.
-- One that is already running goes on working, so its columns and functions stay as they are.

-- In the order in which the store's calls lock them, so that this cannot deadlock with one.
LOCK {{schema}}.casemem_entities, {{schema}}.casemem_memories;

-- edits says which rows the entity's latest edits touched, by number. A long one moves out of the row
-- uncompressed, where a plain add does not copy it.
ALTER TABLE {{schema}}.casemem_entities ADD edits text;
ALTER TABLE {{schema}}.casemem_entities ALTER edits SET STATISTICS 0, ALTER edits SET STORAGE EXTERNAL;

ALTER TABLE {{schema}}.casemem_memories ADD fact_id text COLLATE "C", ADD source_id text COLLATE "C";
ALTER TABLE {{schema}}.casemem_memories ALTER fact_id SET STATISTICS 0, ALTER source_id SET STATISTICS 0;
CREATE INDEX casemem_memories_by_fact ON {{schema}}.casemem_memories (tenant_id, entity_id, fact_id)
  WHERE fact_id IS NOT NULL;
CREATE INDEX casemem_memories_by_source ON {{schema}}.casemem_memories (tenant_id, entity_id, source_id)
  WHERE source_id IS NOT NULL;

-- A hold or a ticket may name an entity that has no memories. In a hold, a null domain or case_id stands for all.
CREATE TABLE {{schema}}.casemem_holds (
  tenant_id text COLLATE "C" NOT NULL,
  entity_id text COLLATE "C" NOT NULL,
  hold_id text COLLATE "C" NOT NULL,
  domain text COLLATE "C",
  case_id text COLLATE "C",
  reference text NOT NULL,
  created_at bigint NOT NULL,
  PRIMARY KEY (tenant_id, entity_id, hold_id)
);
ALTER TABLE {{schema}}.casemem_holds
  ALTER tenant_id SET STATISTICS 0,
  ALTER entity_id SET STATISTICS 0,
  ALTER hold_id SET STATISTICS 0,
  ALTER domain SET STATISTICS 0,
  ALTER case_id SET STATISTICS 0,
  ALTER reference SET STATISTICS 0;

-- One for each place that is being written to. An empty case_id stands for the memories that have no case.
CREATE TABLE {{schema}}.casemem_tickets (
  tenant_id text COLLATE "C" NOT NULL,
  entity_id text COLLATE "C" NOT NULL,
  domain text COLLATE "C" NOT NULL,
  case_id text COLLATE "C" NOT NULL,
  ticket text COLLATE "C" NOT NULL,
  expires_at bigint NOT NULL,
  PRIMARY KEY (tenant_id, entity_id, domain, case_id)
);
ALTER TABLE {{schema}}.casemem_tickets
  ALTER tenant_id SET STATISTICS 0,
  ALTER entity_id SET STATISTICS 0,
  ALTER ticket SET STATISTICS 0,
  ALTER domain SET STATISTICS 0,
  ALTER case_id SET STATISTICS 0;

-- casemem_fetch with the new columns.
CREATE FUNCTION {{schema}}.casemem_fetch_2(tenant text, entity text, in_domain text, wanted bigint[])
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
  SELECT m.*, e.stamp, e.epoch FROM {{schema}}.casemem_entities e
  LEFT JOIN (
    SELECT one.* FROM unnest(wanted) place, LATERAL (
      SELECT seq, stamp, domain, memory_id, case_id, fact_id, source_id,
        text, attributes, importance, created_at, stored_at, expires_at
      FROM {{schema}}.casemem_memories
      WHERE tenant_id = tenant AND entity_id = entity AND seq > 0 AND seq BETWEEN place AND place AND domain = in_domain
      ORDER BY seq LIMIT 1
    ) one
  ) m ON true
  WHERE e.tenant_id = tenant AND e.entity_id = entity;
END $$;

-- casemem_add with the new columns, and with the entity's row as its lock. It does nothing, and leaves new_seq null,
-- if the id exists, another change came first, the caller has stopped waiting, or a snapshot could outlast a statement.
CREATE FUNCTION {{schema}}.casemem_add_2(
  group_space int, group_number int, writer_space int, deadline_ms bigint, tenant text, new_stamp bigint,
  new_entity_id text, new_domain text, new_memory_id text, new_case_id text, new_fact_id text, new_source_id text,
  new_text text, new_attributes text, new_importance double precision,
  new_created_at bigint, new_stored_at bigint, new_expires_at bigint, new_embedder_id text, new_embedding bytea,
  OUT clock_ms bigint, OUT new_seq bigint, OUT old_stamp bigint, OUT new_epoch bigint
)
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
  locked boolean := pg_try_advisory_xact_lock_shared(group_space, group_number)
    AND pg_try_advisory_xact_lock(writer_space, (pg_current_xact_id()::text::bigint % 2147483648)::int);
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
  INSERT INTO {{schema}}.casemem_entities AS e (tenant_id, entity_id, stamp, epoch, last_seq)
  VALUES (tenant, new_entity_id, new_stamp, new_stamp, 1)
  ON CONFLICT (tenant_id, entity_id) DO UPDATE SET stamp = new_stamp, last_seq = e.last_seq + 1 WHERE e.stamp = old_stamp
  RETURNING last_seq, epoch INTO new_seq, new_epoch;
  -- That may have waited for the row, behind an erasure.
  clock_ms := floor(date_part('epoch', clock_timestamp()) * 1000);
  IF new_seq IS NULL THEN
    RETURN;
  ELSIF clock_ms >= deadline_ms THEN
    RAISE 'the caller has stopped waiting' USING ERRCODE = 'query_canceled';
  ELSIF new_seq = 1 THEN
    old_stamp := NULL;
  END IF;
  INSERT INTO {{schema}}.casemem_memories (
    seq, tenant_id, stamp, entity_id, domain, memory_id, case_id, fact_id, source_id, text, attributes, importance,
    created_at, stored_at, expires_at, embedder_id, embedding
  ) VALUES (
    new_seq, tenant, new_stamp, new_entity_id, new_domain, new_memory_id, new_case_id, new_fact_id, new_source_id,
    new_text, new_attributes, new_importance, new_created_at, new_stored_at, new_expires_at, new_embedder_id, new_embedding
  );
END $$;

-- The new objects take the owner and the grants of the old ones, so that every role keeps working.
DO $$
DECLARE
  object record;
  granted record;
BEGIN
  FOR object IN
    SELECT 'TABLE {{schema}}.' || added AS name, relowner AS owner, relacl AS acl
    FROM pg_class, unnest(ARRAY['casemem_holds', 'casemem_tickets']) added
    WHERE oid = '{{schema}}.casemem_memories'::regclass
    UNION ALL
    SELECT 'FUNCTION {{schema}}.' || proname || '_2', proowner, coalesce(proacl, acldefault('f', proowner))
    FROM pg_proc WHERE oid IN ('{{schema}}.casemem_fetch'::regproc, '{{schema}}.casemem_add'::regproc)
  LOOP
    EXECUTE format('ALTER %s OWNER TO %s', object.name, object.owner::regrole);
    EXECUTE format('REVOKE ALL ON %s FROM PUBLIC', object.name);
    FOR granted IN SELECT * FROM aclexplode(object.acl) LOOP
      EXECUTE format('GRANT %s ON %s TO %s', granted.privilege_type, object.name,
        CASE granted.grantee WHEN 0 THEN 'PUBLIC' ELSE granted.grantee::regrole::text END);
    END LOOP;
  END LOOP;
END $$;

-- A release that does not know a migration opens the store only if this is true.
-- It comes last, because it locks out the replicas that are reading the history.
ALTER TABLE {{schema}}.casemem_migrations ADD older_can_use boolean NOT NULL DEFAULT false;
