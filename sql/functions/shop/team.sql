-- Colleagues, API tokens and the audit log, for the console and for the command line.

create or replace function internal.require_unused_email(p_email text, p_except bigint default null)
returns void
language plpgsql stable
as $$
begin
    if exists (select from data.staff_member
                where email = p_email and id is distinct from p_except) then
        raise sqlstate 'PT409' using message = format('%s already has an account.', p_email);
    end if;
end;
$$;

-- A new link replaces the member's earlier one.
create or replace function internal.issue_link(p_by bigint, p_staff bigint, p_link text)
returns jsonb
language plpgsql
as $$
begin
    if not exists (select from data.staff_member
                    where id = p_staff and is_active and not is_program) then
        raise sqlstate 'PT404' using message = 'There is no such active account.';
    end if;
    delete from data.credential where staff_id = p_staff and kind = 'link';
    insert into data.credential (hash, staff_id, kind, expires_at)
    values (p_link, p_staff, 'link', now() + interval '24 hours');
    perform internal.audit(p_by, 'link.issued',
                           jsonb_build_object('for', internal.staff_name(p_staff)));
    return jsonb_build_object('id', p_staff);
end;
$$;

create or replace function internal.add_user(
    p_by bigint, p_email text, p_name text, p_role text, p_link text)
returns jsonb
language plpgsql
as $$
declare
    v_email text := internal.checked_email(p_email);
    v_staff bigint;
begin
    perform internal.require_one_of('role', p_role, 'owner', 'staff');
    perform internal.require_unused_email(v_email);
    insert into data.staff_member (name, email, role)
    values (coalesce(nullif(btrim(p_name), ''), left(split_part(v_email, '@', 1), 80)),
            v_email, p_role)
    returning id into v_staff;
    perform internal.audit(p_by, 'user.added',
                           jsonb_build_object('email', v_email, 'role', p_role));
    return internal.issue_link(p_by, v_staff, p_link);
end;
$$;

create or replace function internal.add_token(p_by bigint, p_name text, p_role text, p_token text)
returns jsonb
language plpgsql
as $$
declare
    v_staff bigint;
begin
    perform internal.require_one_of('role', p_role, 'owner', 'staff');
    if length(btrim(p_name)) not between 1 and 80 then
        raise sqlstate 'PT400' using message = 'A token needs a name of 1 to 80 characters.';
    end if;
    insert into data.staff_member (name, role, is_program) values (btrim(p_name), p_role, true)
    returning id into v_staff;
    insert into data.credential (hash, staff_id, kind, expires_at)
    values (p_token, v_staff, 'token', 'infinity');
    perform internal.audit(p_by, 'token.added', jsonb_build_object('name', p_name, 'role', p_role));
    return jsonb_build_object('id', v_staff);
end;
$$;

-- The longest-standing owner. A new shop gets one, with neither address nor password yet.
create or replace function internal.first_owner()
returns bigint
language sql
as $$
    lock table data.staff_member in share row exclusive mode;
    insert into data.staff_member (name, role)
    select 'Owner', 'owner'
     where not exists (select from data.staff_member
                        where role = 'owner' and is_active and not is_program);
    select min(id) from data.staff_member where role = 'owner' and is_active and not is_program;
$$;

-- With no role given, the first person is the owner and later ones are staff.
create or replace function admin.add_user(p_email text, p_name text, p_role text, p_link text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.add_user(null, p_email, p_name, coalesce(
        p_role,
        (select 'staff' from data.staff_member where role = 'owner' and email is not null limit 1),
        'owner'), p_link);
$$;

create or replace function admin.add_token(p_name text, p_role text, p_token text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.add_token(null, p_name, p_role, p_token);
$$;

create or replace function admin.issue_link(p_email text, p_link text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.issue_link(null, case
        when p_email is null then internal.first_owner()
        else (select id from data.staff_member where email = lower(p_email)) end, p_link);
$$;

-- Issues the link only while no owner can sign in with a password.
create or replace function admin.issue_first_link(p_link text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select admin.issue_link(null, p_link)
     where not exists (select from data.staff_member m
                         join data.staff_password p on p.staff_id = m.id
                        where m.role = 'owner' and m.is_active);
$$;

create or replace function staff.add_user(
    p_session text, p_email text, p_name text, p_role text, p_link text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.add_user(internal.require_owner(p_session), p_email, p_name,
                             coalesce(p_role, 'staff'), p_link);
$$;

create or replace function staff.add_token(p_session text, p_name text, p_role text, p_token text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.add_token(internal.require_owner(p_session), p_name,
                              coalesce(p_role, 'staff'), p_token);
$$;

create or replace function staff.issue_link(p_session text, p_staff bigint, p_link text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.issue_link(internal.require_owner(p_session), p_staff, p_link);
$$;

create or replace function staff.list_team(p_session text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_staff(p_session);
    select jsonb_build_object('members', coalesce(jsonb_agg(m order by m.id), '[]'))
      from (select id, name, email, role, is_program, is_active,
                   coalesce(online_until > now(), false) as online,
                   exists (select from data.staff_password where staff_id = id) as has_password,
                   (select max(used_at) from data.credential where staff_id = id) as seen_at
              from data.staff_member
             where is_active or not is_program) m;
$$;

-- Changes a role, or switches an account or a token off. Nobody may do either to themselves, and
-- the lock makes two owners take turns, so one owner always remains.
create or replace function staff.update_member(
    p_session text, p_staff bigint, p_role text, p_active boolean)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint;
    v_member data.staff_member;
begin
    lock table data.staff_member in share row exclusive mode;
    v_owner := internal.require_owner(p_session);
    perform internal.require_one_of('role', p_role, 'owner', 'staff');
    if p_staff = v_owner then
        raise sqlstate 'PT409' using message = 'Ask another owner to change your own access.';
    end if;

    update data.staff_member
       set role = coalesce(p_role, role), is_active = coalesce(p_active, is_active)
     where id = p_staff
    returning * into v_member;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such account.';
    end if;

    if not v_member.is_active then
        delete from data.credential where staff_id = p_staff;
        update data.staff_member set online_until = null where id = p_staff;
        update data.ticket set assignee_id = null
         where assignee_id = p_staff and status in ('open', 'pending');
    end if;
    perform internal.audit(v_owner, 'user.changed', jsonb_strip_nulls(
        jsonb_build_object('name', v_member.name, 'role', p_role, 'active', p_active)));
    return staff.list_team(p_session);
end;
$$;

create or replace function staff.update_profile(p_session text, p_name text, p_email text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    v_email text := internal.checked_email(p_email);
begin
    perform internal.require_unused_email(v_email, v_staff);
    update data.staff_member set name = btrim(p_name), email = v_email
     where id = v_staff and not is_program;
    if not found then
        raise sqlstate 'PT403' using message = 'An API token has no profile.';
    end if;
    perform internal.audit(v_staff, 'profile.changed',
                           jsonb_build_object('name', p_name, 'email', v_email));
    return staff.me(p_session);
end;
$$;

create or replace function staff.list_audit(p_session text, p_before bigint)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_owner(p_session);
    select jsonb_build_object('entries', coalesce(jsonb_agg(e order by e.id desc), '[]'),
                              'next', case when count(*) = 50 then min(e.id) end)
      from (select id, internal.staff_name(staff_id) as staff, action, detail, created_at
              from data.audit_entry
             where id < coalesce(p_before, 9223372036854775807)
             order by id desc limit 50) e;
$$;
