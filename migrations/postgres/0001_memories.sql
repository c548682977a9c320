-- One row per entity that has memories. stamp and epoch tell a process whether its index is current.
CREATE TABLE {{schema}}.casemem_entities (
  tenant_id text COLLATE "C" NOT NULL,
  entity_id text COLLATE "C" NOT NULL,
  stamp bigint NOT NULL,
  epoch bigint NOT NULL,
  last_seq bigint NOT NULL,
  PRIMARY KEY (tenant_id, entity_id)
) WITH (fillfactor = 70);

-- Times are UTC milliseconds. attributes is JSON kept as text: jsonb reorders keys and refuses \u0000.
CREATE TABLE {{schema}}.casemem_memories (
  seq bigint NOT NULL,
  stamp bigint NOT NULL,
  created_at bigint NOT NULL,
  stored_at bigint NOT NULL,
  expires_at bigint,
  importance double precision,
  tenant_id text COLLATE "C" NOT NULL,
  entity_id text COLLATE "C" NOT NULL,
  domain text COLLATE "C" NOT NULL,
  memory_id text COLLATE "C" NOT NULL,
  case_id text COLLATE "C",
  text text NOT NULL,
  attributes text NOT NULL,
  embedder_id text,
  embedding bytea,
  PRIMARY KEY (tenant_id, memory_id, entity_id)
);

-- ANALYZE would copy ids and text into pg_stats, where they outlive an erasure.
ALTER TABLE {{schema}}.casemem_entities
  ALTER tenant_id SET STATISTICS 0,
  ALTER entity_id SET STATISTICS 0;
ALTER TABLE {{schema}}.casemem_memories
  ALTER tenant_id SET STATISTICS 0,
  ALTER entity_id SET STATISTICS 0,
  ALTER domain SET STATISTICS 0,
  ALTER memory_id SET STATISTICS 0,
  ALTER case_id SET STATISTICS 0,
  ALTER text SET STATISTICS 0,
  ALTER attributes SET STATISTICS 0,
  ALTER embedder_id SET STATISTICS 0,
  ALTER embedding SET STATISTICS 0;

-- Without statistics every entity looks like one row, so any index that starts with it looks as good as
-- the right one. Each index therefore has a condition that only the queries meant for it imply.
CREATE INDEX casemem_memories_in_order ON {{schema}}.casemem_memories (tenant_id, entity_id, seq, domain)
  WHERE seq > 0;
CREATE INDEX casemem_memories_by_time ON {{schema}}.casemem_memories (tenant_id, entity_id, domain, created_at, seq)
  WHERE created_at IS NOT NULL;
CREATE INDEX casemem_memories_by_case ON {{schema}}.casemem_memories (tenant_id, entity_id, domain, case_id, created_at, seq)
  WHERE case_id IS NOT NULL;

-- The two commonest calls are functions, whose plans the server keeps even behind a pooler. Their settings
-- keep a plan made for an empty table right for a large one.

-- An entity's version with those of the wanted rows that exist, or with one row of nulls if none does.
CREATE FUNCTION {{schema}}.casemem_fetch(tenant text, entity text, in_domain text, wanted bigint[])
RETURNS TABLE (
  seq bigint, stamp bigint, domain text, memory_id text, case_id text, "text" text, attributes text,
  importance double precision, created_at bigint, stored_at bigint, expires_at bigint, entity_stamp bigint, epoch bigint
)
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_sort = off AS $$
#variable_conflict use_column
BEGIN
  PERFORM set_config('casemem.tenant_id', tenant, true);
  RETURN QUERY
  SELECT m.*, e.stamp, e.epoch FROM {{schema}}.casemem_entities e
  LEFT JOIN (
    SELECT one.* FROM unnest(wanted) place, LATERAL (
      SELECT seq, stamp, domain, memory_id, case_id, text, attributes, importance, created_at, stored_at, expires_at
      FROM {{schema}}.casemem_memories
      WHERE tenant_id = tenant AND entity_id = entity AND seq > 0 AND seq BETWEEN place AND place AND domain = in_domain
      ORDER BY seq LIMIT 1
    ) one
  ) m ON true
  WHERE e.tenant_id = tenant AND e.entity_id = entity;
END $$;

-- Adds one memory in a transaction of one statement. It does nothing, and leaves new_seq null, if the id exists,
-- the entity's lock is taken, the caller has stopped waiting, or the snapshot could be older than the lock.
CREATE FUNCTION {{schema}}.casemem_add(
  lock_space int, lock_number int, deadline_ms bigint, tenant text, new_stamp bigint, entity text, id text,
  domain text, case_id text, body text, attributes text, importance double precision,
  created_at bigint, stored_at bigint, expires_at bigint, embedder_id text, embedding bytea,
  OUT clock_ms bigint, OUT new_seq bigint, OUT old_stamp bigint, OUT new_epoch bigint
)
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
  locked boolean := pg_try_advisory_xact_lock(lock_space, lock_number);
BEGIN
  clock_ms := floor(date_part('epoch', clock_timestamp()) * 1000);
  IF NOT locked OR clock_ms >= deadline_ms OR current_setting('transaction_isolation') <> 'read committed' THEN
    RETURN;
  END IF;
  PERFORM set_config('casemem.tenant_id', tenant, true);
  SELECT stamp INTO old_stamp FROM {{schema}}.casemem_entities WHERE tenant_id = tenant AND entity_id = entity;
  PERFORM FROM {{schema}}.casemem_memories WHERE tenant_id = tenant AND memory_id = id AND entity_id = entity;
  IF FOUND THEN
    RETURN;
  END IF;
  INSERT INTO {{schema}}.casemem_entities AS e (tenant_id, entity_id, stamp, epoch, last_seq)
  VALUES (tenant, entity, new_stamp, new_stamp, 1)
  ON CONFLICT (tenant_id, entity_id) DO UPDATE SET stamp = new_stamp, last_seq = e.last_seq + 1
  RETURNING last_seq, epoch INTO new_seq, new_epoch;
  INSERT INTO {{schema}}.casemem_memories (
    seq, tenant_id, stamp, entity_id, memory_id, domain, case_id, text, attributes, importance,
    created_at, stored_at, expires_at, embedder_id, embedding
  ) VALUES (
    new_seq, tenant, new_stamp, entity, id, domain, case_id, body, attributes, importance,
    created_at, stored_at, expires_at, embedder_id, embedding
  );
END $$;
