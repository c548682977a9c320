-- Older releases can use the store: no. One that is already running must fail too, so each table that it could
-- change loses the name of a column that it needs.

-- What is known of the store as a whole, by name. Its id is random, and is kept for life.
CREATE TABLE casemem_store (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO casemem_store VALUES ('id', lower(hex(randomblob(16))));

-- short_key stands for the entity in casemem_memories and casemem_edits.
ALTER TABLE casemem_entities RENAME key TO short_key;

-- A memory's words as the engine's own index has them, or null if they are in no such index.
ALTER TABLE casemem_memories ADD terms TEXT;

-- restricts is 1 for a hold that also stops the use of what it covers.
ALTER TABLE casemem_holds RENAME hold_id TO id;
ALTER TABLE casemem_holds ADD restricts INTEGER NOT NULL DEFAULT 0;

-- A ticket's key is made of digests, so that it names nobody. SQL cannot work those out, so the first process
-- that opens the store for writing moves the tickets over and drops casemem_named_tickets.
ALTER TABLE casemem_tickets RENAME TO casemem_named_tickets;
CREATE TABLE casemem_tickets (
  tenant_id TEXT NOT NULL,
  key TEXT NOT NULL,
  ticket TEXT NOT NULL,
  expires_at INTEGER NOT NULL,
  PRIMARY KEY (tenant_id, key)
) STRICT, WITHOUT ROWID;
