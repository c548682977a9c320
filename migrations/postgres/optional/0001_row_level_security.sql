-- Raises where the usual current_setting() would match no row: a DELETE must not succeed by seeing nothing.
CREATE FUNCTION {{schema}}.casemem_tenant() RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
  tenant text := current_setting('casemem.tenant_id', true);
BEGIN
  IF tenant IS NULL OR tenant = '' THEN
    RAISE 'casemem.tenant_id is not set in this transaction' USING ERRCODE = 'CM001';
  END IF;
  RETURN tenant;
END $$;

-- In the order in which the store's calls lock them, so that this cannot deadlock with one.
LOCK {{schema}}.casemem_entities, {{schema}}.casemem_memories;

CREATE POLICY casemem_tenant ON {{schema}}.casemem_memories USING (tenant_id = (SELECT {{schema}}.casemem_tenant()));
CREATE POLICY casemem_tenant ON {{schema}}.casemem_entities USING (tenant_id = (SELECT {{schema}}.casemem_tenant()));
CREATE POLICY casemem_list_tenants ON {{schema}}.casemem_entities FOR SELECT
  USING (current_setting('casemem.list_tenants', true) = 'on');

ALTER TABLE {{schema}}.casemem_entities ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
ALTER TABLE {{schema}}.casemem_memories ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
