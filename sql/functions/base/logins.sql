-- A shop's database logins. Roles belong to the whole cluster, so each shop has a prefix of its own:
-- PREFIX_agent, PREFIX_desk and so on. sql/grants.sql gives them their rights.

create or replace function admin.logins(p_prefix text)
returns table (login name, schemas text)
language sql immutable
as $$
    select (p_prefix || suffix)::name, schemas from (values
        ('_agent', 'common, agent'),
        ('_desk', 'common, customer, staff, intake'),
        ('_jobs', 'common, jobs'),
        ('_mail', 'mail_in'),
        ('_report', 'report')) l (suffix, schemas);
$$;

-- Another database in which any of the prefix's logins has rights, or null.
create or replace function admin.other_shop_of(p_prefix text)
returns name
language sql stable
as $$
    select min(d.datname::text)::name
      from admin.logins(p_prefix) l
      join pg_roles r on r.rolname = l.login
      join pg_shdepend s on s.refobjid = r.oid and s.classid = 'pg_namespace'::regclass
      join pg_database d on d.oid = s.dbid
     where d.datname <> current_database();
$$;

-- The prefix of the login in AGENT_DATABASE_URL, if `migrate` was given one; else the one that this
-- shop has already; else a free one. That is `shopdesk` for the first shop of a cluster, and the
-- database's name for the others.
create or replace function admin.login_prefix()
returns text
language sql stable
as $$
    with own as (
        select left(current_database(), 50) as name,
               (select oid from pg_database where datname = current_database()) as number
    ), candidate (place, prefix) as (
        select 1, left(rolname, -6) from pg_roles
         where rolname = current_setting('shopdesk.agent', true) and rolname like '_%\_agent'
           and rolname <> current_user
        union all
        select case when admin.other_shop_of(left(rolname, -6)) is null then 2 else 3 end,
               left(rolname, -6)
          from pg_namespace n, aclexplode(n.nspacl) a join pg_roles r on r.oid = a.grantee
         where n.nspname = 'agent' and a.grantee <> n.nspowner and rolname like '_%\_agent'
        union all
        select place, prefix from own, lateral (values
            (4, name, exists (select from pg_roles where rolname = name || '_agent')),
            (5, 'shopdesk', not exists (select from pg_database where datname = 'shopdesk')),
            (6, name, true),
            (7, left(name, 40) || '_' || number, true)) free (place, prefix, applies)
         where applies and admin.other_shop_of(prefix) is null
    )
    select prefix from candidate order by place, prefix limit 1;
$$;

-- Lets a login read the views, and those that later versions add: see grants.sql.
create or replace function admin.grant_reports(p_login text)
returns void
language plpgsql
as $$
begin
    if not exists (select from pg_roles where rolname = p_login) then
        raise sqlstate 'PT404' using message = format('The database has no login %s.', p_login);
    elsif has_schema_privilege(p_login, 'data', 'usage')
          or has_schema_privilege(p_login, 'common', 'usage') then
        raise sqlstate 'PT409' using message =
            format('%s can do more than read reports. Name a login made for them.', p_login);
    end if;
    execute format('grant usage on schema report to %I', p_login);
    execute format('grant select on all tables in schema report to %I', p_login);
    perform admin.let_connect(p_login);
end;
$$;

create or replace function admin.let_connect(p_login text)
returns void
language plpgsql
as $$
begin
    if has_database_privilege(current_database(), 'connect with grant option') then
        execute format('grant connect on database %I to %I', current_database(), p_login);
    end if;
end;
$$;

-- Returns the login. The time limits keep a forgotten query from holding up a migration.
create or replace function admin.set_report_password(p_password text)
returns text
language plpgsql
as $$
declare
    v_login text := admin.login_prefix() || '_report';
begin
    execute format('alter role %I password %L', v_login, p_password);
    execute format('alter role %I set search_path = report', v_login);
    execute format('alter role %I set default_transaction_read_only = on', v_login);
    execute format('alter role %I set statement_timeout = %L', v_login, '5min');
    execute format('alter role %I set idle_in_transaction_session_timeout = %L', v_login, '5min');
    return v_login;
exception when insufficient_privilege or undefined_object then
    raise sqlstate 'PT403' using message =
        'This database login may not manage others. Have a second login made, as in your host''s '
        'control panel, and run: shopdesk report-login --grant NAME';
end;
$$;
