-- Who may do what. No login but the owner's has any right on a table: each may only call the
-- functions of its own schemas, which functions/base/logins.sql lists. Where roles cannot be
-- created, all workers use the owner's login.

-- Any login of the cluster may connect to a new database. Close this one to all who have no business
-- in it, unless the operator has made a list already, or it is the cluster's own `postgres`.
do $$
declare
    v_database oid := (select oid from pg_database
                        where datname = current_database() and datname <> 'postgres'
                          and datacl is null and pg_has_role(datdba, 'usage'));
begin
    if v_database is not null then
        perform admin.let_connect(rolname) from pg_roles
          where rolname in (current_user, 'pg_read_all_data', 'pg_monitor')
             or oid in (select refobjid from pg_shdepend where dbid = v_database);
        execute format('revoke connect on database %I from public', current_database());
    end if;
end;
$$;

do $$
declare
    v_prefix text := admin.login_prefix();
    v_role text;
    v_schemas text;
begin
    for v_role, v_schemas in select * from admin.logins(v_prefix) loop
        if not exists (select from pg_roles where rolname = v_role) then
            begin
                execute format('create role %I login', v_role);
            exception when insufficient_privilege or duplicate_object or unique_violation then
                null;
            end;
        end if;
        if exists (select from pg_roles where rolname = v_role) then
            execute format('grant usage on schema %s to %I', v_schemas, v_role);
            perform admin.let_connect(v_role);
        end if;
    end loop;

    -- Workers then need not send this limit with each statement: see db_limit_waits().
    begin
        execute format('alter role %I in database %I set lock_timeout = %L',
                       v_prefix || '_agent', current_database(),
                       current_setting('shopdesk.agent_lock_wait'));
    exception when insufficient_privilege or undefined_object then
        null;
    end;

    -- Version 0.1.0 gave every shop the same logins. One that now has its own shuts those out.
    for v_role, v_schemas in
        select l.* from admin.logins('shopdesk') l join pg_roles on rolname = login
         where v_prefix <> 'shopdesk' and admin.other_shop_of('shopdesk') is not null
           and exists (select from pg_namespace n, aclexplode(n.nspacl) a where a.grantee = pg_roles.oid)
    loop
        execute format('revoke all on schema %s from %I', v_schemas, v_role);
        execute format('revoke all on all tables in schema report from %I', v_role);
        execute format('revoke connect on database %I from %I', current_database(), v_role);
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
