-- Who may do what. No login but the owner's has any right on a table: each may only call the
-- functions of its own schemas. Where roles cannot be created, all workers use the owner's login.
do $$
declare
    v_role text;
    v_schemas text;
begin
    for v_role, v_schemas in values
        ('shopdesk_agent', 'common, agent'),
        ('shopdesk_desk', 'common, customer, staff, intake'),
        ('shopdesk_jobs', 'common, jobs'),
        ('shopdesk_report', 'report')
    loop
        if to_regrole(v_role) is null then
            begin
                execute format('create role %I login', v_role);
            exception when insufficient_privilege or duplicate_object or unique_violation then
                null;
            end;
        end if;
        if to_regrole(v_role) is not null then
            execute format('grant usage on schema %s to %I', v_schemas, v_role);
        end if;
    end loop;

    -- Whoever was let into `report`, as by `shopdesk report-login --grant`, may read new views too.
    for v_role in
        select a.grantee::regrole from pg_namespace n, aclexplode(n.nspacl) a
         where n.nspname = 'report' and a.privilege_type = 'USAGE' and a.grantee not in (0, n.nspowner)
    loop
        execute format('grant select on all tables in schema report to %s', v_role);
    end loop;
end;
$$;
