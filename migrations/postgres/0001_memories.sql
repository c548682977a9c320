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
