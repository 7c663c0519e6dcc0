-- A platform's webhooks: taken as a hint to read again, or kept until they can be imported.

-- A connected shop takes a webhook only as a hint, and asks the platform itself: the body may be
-- hours old.
create or replace function intake.take_hint(p_platform text, p_resource text, p_id bigint)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform intake.wish(p_resource, jsonb_build_array(p_id)) where p_id > 0;
    update data.platform set pull_due_at = now() + interval '1 second'
     where pull_due_at > now() + interval '1 second';
    perform intake.note_delivery(p_platform, 'News of ' || p_resource);
end;
$$;

-- Never waits for an import from the same source.
create or replace function intake.note_delivery(p_platform text, p_summary text)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp set lock_timeout = '20ms'
as $$
begin
    perform intake.hear(p_platform, p_summary);
exception when lock_not_available then
    null;
end;
$$;

create or replace function intake.keep_delivery(
    p_platform text, p_resource text, p_is_deletion boolean, p_record jsonb)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    insert into data.platform_delivery (platform, resource, is_deletion, record)
    values (p_platform, p_resource, p_is_deletion, p_record)
    returning to_jsonb(id);
$$;

-- Whether a file of that kind is being imported. The lock is begin_import's, and is only looked at.
create or replace function internal.is_importing(p_kind text)
returns boolean
language sql
as $$
    select exists (
        select from pg_locks
         where locktype = 'advisory' and objsubid = 1 and granted
           and database = (select oid from pg_database where datname = current_database())
           and classid::bigint << 32 | objid::bigint = hashtextextended('import ' || p_kind, 0));
$$;

-- The deliveries that are due, which are put off so that one that must wait holds up no other.
create or replace function intake.due_deliveries()
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    with due as (
        update data.platform_delivery set due_at = now() + interval '2 seconds'
         where id in (select id from data.platform_delivery where due_at <= now()
                       order by due_at, id limit 100 for update skip locked)
        returning id
    )
    select jsonb_agg(id order by id) from due;
$$;

-- Deletes a delivery and returns it, for a transaction that applies it. That waits for other
-- deliveries, which are brief, but not for the import of a file. Null if it must wait, or is gone.
create or replace function intake.take_delivery(p_id bigint)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select set_config('lock_timeout', '500ms', true);
    delete from data.platform_delivery d
     where id = p_id and not internal.is_importing(d.resource) returning to_jsonb(d);
$$;
