-- Who is asking, and the audit log. `p_session` is the SHA-256 of a cookie or an API token.

create or replace function internal.require_staff(p_session text)
returns bigint
language plpgsql stable
as $$
declare
    v_staff bigint;
begin
    select m.id into v_staff
      from data.credential c
      join data.staff_member m on m.id = c.staff_id
     where c.hash = p_session and c.kind <> 'link' and c.expires_at > now() and m.is_active;
    if not found then
        raise sqlstate 'PT401' using message = 'Sign in, or send a valid API token.';
    end if;
    return v_staff;
end;
$$;

create or replace function internal.is_owner(p_staff bigint)
returns boolean
language sql stable
as $$
    select role = 'owner' from data.staff_member where id = p_staff;
$$;

create or replace function internal.require_owner(p_session text)
returns bigint
language plpgsql stable
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
begin
    if not internal.is_owner(v_staff) then
        raise sqlstate 'PT403' using message = 'Only an owner may do this.';
    end if;
    return v_staff;
end;
$$;

create or replace function internal.staff_name(p_staff bigint)
returns text
language sql stable
as $$
    select name from data.staff_member where id = p_staff;
$$;

create or replace function internal.audit(
    p_staff bigint, p_action text, p_detail jsonb default '{}')
returns void
language sql
as $$
    insert into data.audit_entry (staff_id, action, detail)
    values (p_staff, p_action, coalesce(p_detail, '{}'));
$$;
