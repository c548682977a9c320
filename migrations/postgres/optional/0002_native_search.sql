-- A term that stands for a scope, so that the index leads straight to that scope's matches.
CREATE OR REPLACE FUNCTION {{schema}}.casemem_scope_term(tenant_id text, entity_id text, domain text) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
  SELECT '@' || hashtextextended(tenant_id COLLATE "C", hashtextextended(entity_id COLLATE "C", hashtextextended(domain COLLATE "C", 0)))::text
$$;

-- A tsvector holds at most 1 MB. A text with more terms than that is stored whole and found by its start.
CREATE OR REPLACE FUNCTION {{schema}}.casemem_terms(config regconfig, body text, scope_term text) RETURNS tsvector
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  WHILE octet_length(body) > 50000 LOOP
    BEGIN
      RETURN to_tsvector(config, body) || array_to_tsvector(ARRAY[scope_term]);
    EXCEPTION WHEN program_limit_exceeded THEN
      body := left(body, length(body) / 2);
    END;
  END LOOP;
  RETURN to_tsvector(config, body) || array_to_tsvector(ARRAY[scope_term]);
END $$;

ALTER TABLE {{schema}}.casemem_memories ADD terms_{{language}} tsvector GENERATED ALWAYS AS (
  {{schema}}.casemem_terms('pg_catalog.{{language}}'::regconfig, text, {{schema}}.casemem_scope_term(tenant_id, entity_id, domain))
) STORED;
ALTER TABLE {{schema}}.casemem_memories ALTER terms_{{language}} SET STATISTICS 0;

-- With a pending list, the planner would turn away from the index after each burst of writes.
CREATE INDEX casemem_memories_terms_{{language}} ON {{schema}}.casemem_memories USING gin (terms_{{language}})
  WITH (fastupdate = off);
