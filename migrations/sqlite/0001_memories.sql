CREATE TABLE casemem_migrations (
  version INTEGER PRIMARY KEY,
  name TEXT NOT NULL
) STRICT;

-- An entity has a row exactly while it has memories. key stands for it in casemem_memories;
-- stamp and epoch tell an index whether it is current.
CREATE TABLE casemem_entities (
  tenant_id TEXT NOT NULL,
  entity_id TEXT NOT NULL,
  key INTEGER NOT NULL CHECK (key BETWEEN 1 AND 2147483647),
  stamp INTEGER NOT NULL,
  epoch INTEGER NOT NULL,
  last_seq INTEGER NOT NULL CHECK (last_seq <= 4294967295),
  PRIMARY KEY (tenant_id, entity_id)
) STRICT, WITHOUT ROWID;

-- position is (entity_key << 32 | seq), so an entity's memories lie together in write order.
-- Times are UTC milliseconds; embedding is little-endian 32-bit floats.
CREATE TABLE casemem_memories (
  position INTEGER PRIMARY KEY,
  entity_key INTEGER NOT NULL,
  domain TEXT NOT NULL,
  memory_id TEXT NOT NULL,
  case_id TEXT,
  stamp INTEGER NOT NULL,
  importance REAL,
  created_at INTEGER NOT NULL,
  stored_at INTEGER NOT NULL,
  expires_at INTEGER,
  text TEXT NOT NULL,
  attributes TEXT NOT NULL,
  embedder_id TEXT,
  embedding BLOB
) STRICT;

CREATE UNIQUE INDEX casemem_memories_by_id ON casemem_memories (entity_key, memory_id);
CREATE INDEX casemem_memories_by_time ON casemem_memories (entity_key, domain, created_at);
