-- Signing in. Callers pass the SHA-256 of a secret; passwords are checked in C, by libsodium.

create or replace function common.authenticate(p_session text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
begin
    -- Coarse, so that a console that polls does not write each time.
    update data.credential set used_at = now()
     where hash = p_session and coalesce(used_at, '-infinity') < now() - interval '5 minutes';
    return (select jsonb_build_object('id', id, 'role', role)
              from data.staff_member where id = v_staff);
end;
$$;

create or replace function staff.me(p_session text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
begin
    return (
        select jsonb_build_object('user', jsonb_build_object(
                   'id', m.id, 'name', m.name, 'email', m.email, 'role', m.role,
                   'has_password', exists (select from data.staff_password where staff_id = m.id),
                   'may_reset_password', coalesce(c.resets_password_until > now(), false)))
          from data.staff_member m, data.credential c
         where m.id = v_staff and c.hash = p_session);
end;
$$;

-- Counts an attempt and returns the hash to check it against, if there is one. The tight limit is
-- on address and client together, so that one stranger cannot lock the owner out.
create or replace function staff.begin_sign_in(p_email text, p_client text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_email text := lower(btrim(p_email));
    v_window constant interval := '15 minutes';
begin
    if not (internal.allow('sign-in:' || v_email || ' ' || p_client, 5, v_window)
            and internal.allow('sign-in-from:' || p_client, 50, v_window)
            and internal.allow('sign-in-as:' || v_email, 100, v_window)) then
        raise sqlstate 'PT429' using message = 'Too many attempts. Try again in 15 minutes.';
    end if;
    return (select jsonb_build_object('id', m.id, 'hash', p.hash)
              from data.staff_member m
              join data.staff_password p on p.staff_id = m.id
             where m.email = v_email and m.is_active);
end;
$$;

-- A stranger's text is not logged: it may be a password typed into the wrong box.
create or replace function staff.fail_sign_in(p_staff bigint, p_client text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.audit(p_staff, 'sign_in.failed', jsonb_build_object('client', p_client));
    select '{}'::jsonb;
$$;

create or replace function internal.start_session(
    p_staff bigint, p_cookie text, p_client text, p_by_link boolean)
returns jsonb
language sql
as $$
    delete from data.credential where expires_at < now();
    insert into data.credential (hash, staff_id, kind, expires_at, resets_password_until)
    values (p_cookie, p_staff, 'cookie', now() + interval '14 days',
            case when p_by_link then now() + interval '1 hour' end);
    select internal.audit(p_staff, case when p_by_link then 'sign_in.link' else 'sign_in' end,
                          jsonb_build_object('client', p_client));
    select staff.me(p_cookie);
$$;

create or replace function staff.finish_sign_in(p_staff bigint, p_cookie text, p_client text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    delete from data.allowance a using data.staff_member m
     where m.id = p_staff and a.key = 'sign-in:' || m.email || ' ' || p_client;
    return internal.start_session(p_staff, p_cookie, p_client, false);
end;
$$;

create or replace function staff.redeem_link(p_link text, p_cookie text, p_client text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint;
begin
    delete from data.credential
     where hash = p_link and kind = 'link' and expires_at > now()
    returning staff_id into v_staff;
    if not found then
        raise sqlstate 'PT401' using message = 'This link has been used or has expired. '
            'Ask an owner for a new one, or run: shopdesk user link';
    end if;
    return internal.start_session(v_staff, p_cookie, p_client, true);
end;
$$;

create or replace function staff.sign_out(p_session text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
begin
    delete from data.credential where hash = p_session and kind = 'cookie';
    update data.staff_member set online_until = null where id = v_staff;
    return jsonb_build_object('status', 'ok');
end;
$$;

-- The hash that the current password must match before a new one is set; none after a link.
create or replace function staff.begin_password_change(p_session text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
begin
    if (select email is null from data.staff_member where id = v_staff) then
        raise sqlstate 'PT409' using message = 'A password needs an e-mail address to go with it.';
    end if;
    if not internal.allow('password:' || v_staff, 10, interval '15 minutes') then
        raise sqlstate 'PT429' using message = 'Too many attempts. Try again in 15 minutes.';
    end if;
    return (select jsonb_build_object('hash', p.hash)
              from data.staff_password p, data.credential c
             where p.staff_id = v_staff and c.hash = p_session
               and coalesce(c.resets_password_until < now(), true));
end;
$$;

-- Also signs out every other browser.
create or replace function staff.set_password(p_session text, p_hash text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
begin
    insert into data.staff_password values (v_staff, p_hash)
        on conflict (staff_id) do update set hash = excluded.hash;
    delete from data.credential where staff_id = v_staff and hash <> p_session;
    update data.credential set resets_password_until = null where hash = p_session;
    perform internal.audit(v_staff, 'password.changed');
    return staff.me(p_session);
end;
$$;
