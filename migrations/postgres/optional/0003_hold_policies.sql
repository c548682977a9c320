-- Older releases can use the store: yes.
-- Extends row-level security, wherever it is on, to the tables of holds and tickets.
CREATE POLICY casemem_tenant ON {{schema}}.casemem_holds USING (tenant_id = (SELECT {{schema}}.casemem_tenant()));
CREATE POLICY casemem_list_tenants ON {{schema}}.casemem_holds FOR SELECT
  USING (current_setting('casemem.list_tenants', true) = 'on');
ALTER TABLE {{schema}}.casemem_holds ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;

CREATE POLICY casemem_tenant ON {{schema}}.casemem_tickets USING (tenant_id = (SELECT {{schema}}.casemem_tenant()));
CREATE POLICY casemem_list_tenants ON {{schema}}.casemem_tickets FOR SELECT
  USING (current_setting('casemem.list_tenants', true) = 'on');
ALTER TABLE {{schema}}.casemem_tickets ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
