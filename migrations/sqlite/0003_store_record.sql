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

CREATE UNIQUE INDEX casemem_entities_by_key ON casemem_entities (short_key);

-- A memory's words as casemem_terms has them: each a tag of the tenant and a hash. Null until a large search of the
-- tenant has read a memory that was stored without them.
ALTER TABLE casemem_memories ADD terms TEXT;
CREATE INDEX casemem_memories_unindexed ON casemem_memories (entity_key) WHERE terms IS NULL;

-- Its rowid is a memory's position. With secure-delete it keeps nothing of a deleted row, which small pages make quicker.
CREATE VIRTUAL TABLE casemem_terms USING fts5(
  terms, content = casemem_memories, content_rowid = position, detail = none, columnsize = 0, tokenize = ascii
);
INSERT INTO casemem_terms (casemem_terms, rank) VALUES ('secure-delete', 1);
INSERT INTO casemem_terms (casemem_terms, rank) VALUES ('pgsz', 250);
CREATE TRIGGER casemem_memories_drop_terms AFTER DELETE ON casemem_memories WHEN old.terms IS NOT NULL BEGIN
  INSERT INTO casemem_terms (casemem_terms, rowid, terms) VALUES ('delete', old.position, old.terms);
END;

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
