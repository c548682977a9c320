-- Older releases can use the store: no. They would show superseded facts, and erase what is held.

-- A release that does not know a migration opens the store only if this is 1.
ALTER TABLE casemem_migrations ADD older_can_use INTEGER NOT NULL DEFAULT 0;

ALTER TABLE casemem_memories ADD fact_id TEXT;
ALTER TABLE casemem_memories ADD source_id TEXT;
CREATE INDEX casemem_memories_by_fact ON casemem_memories (entity_key, fact_id) WHERE fact_id IS NOT NULL;
CREATE INDEX casemem_memories_by_source ON casemem_memories (entity_key, source_id) WHERE source_id IS NOT NULL;

-- Which rows an entity's latest edits touched, by number. It is kept apart from the entity's row, which
-- every write rewrites. A trigger removes it, so that it also goes when a running 0.1.0 erases the entity.
CREATE TABLE casemem_edits (
  entity_key INTEGER PRIMARY KEY,
  log TEXT NOT NULL
) STRICT;
CREATE TRIGGER casemem_entities_drop_edits AFTER DELETE ON casemem_entities BEGIN
  DELETE FROM casemem_edits WHERE entity_key = old.key;
END;

-- Holds and tickets name their entity in full, because it may have no memories and so no key.
-- In a hold, a null domain or case_id stands for all.
CREATE TABLE casemem_holds (
  tenant_id TEXT NOT NULL,
  entity_id TEXT NOT NULL,
  hold_id TEXT NOT NULL,
  domain TEXT,
  case_id TEXT,
  reference TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (tenant_id, entity_id, hold_id)
) STRICT, WITHOUT ROWID;

-- One for each place that is being written to. An empty case_id stands for the memories that have no case.
CREATE TABLE casemem_tickets (
  tenant_id TEXT NOT NULL,
  entity_id TEXT NOT NULL,
  domain TEXT NOT NULL,
  case_id TEXT NOT NULL,
  ticket TEXT NOT NULL,
  expires_at INTEGER NOT NULL,
  PRIMARY KEY (tenant_id, entity_id, domain, case_id)
) STRICT, WITHOUT ROWID;
