-- Stored replies, so that a request repeated with the same Idempotency-Key gets the first one again.
-- See fcgi-app/server/once.h.

-- Holds the key until the transaction ends, so that a repeat waits and then finds the reply.
create or replace function common.recall_reply(p_id text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform pg_advisory_xact_lock(hashtextextended('shopdesk reply ' || p_id, 0));
    return (select jsonb_build_object('sealed', sealed) from data.remembered_reply where id = p_id);
end;
$$;

create or replace function common.remember_reply(p_id text, p_sealed text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    insert into data.remembered_reply (id, sealed) values (p_id, p_sealed);
$$;

create or replace function timer.forget_replies()
returns void
language sql
as $$
    delete from data.remembered_reply where created_at < now() - interval '24 hours';
$$;
