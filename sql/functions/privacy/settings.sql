-- How long customers' words are kept, and the Privacy screen's settings.

-- A conversation is kept for as long as a ticket or a request of its own is open.
create or replace function timer.apply_retention()
returns void
language plpgsql
as $$
declare
    v_limit timestamptz := now() - (select retention_days from data.shop) * interval '1 day';
    v_ids bigint[] := array(
        select id from data.conversation c
         where erased_at is null and created_at < v_limit and active_at < v_limit
           and not exists (select from data.ticket
                            where c.id in (conversation_id, live_conversation_id)
                              and coalesce(resolved_at >= v_limit, true))
           and not exists (select from data.order_request r
                             join data.proposal p on p.id = r.proposal_id
                            where r.conversation_id = c.id and p.status = 'pending')
         order by created_at limit 200 for update skip locked);
begin
    if v_ids <> '{}' then
        perform internal.erase(internal.person_of(null, v_ids, '{}'));
        -- Mail and webhooks about a request quote it, and failed ones are kept for ever.
        delete from data.outbox where status <> 'pending' and created_at < v_limit;
    end if;
end;
$$;

create or replace function staff.privacy_settings(p_session text)
returns jsonb
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_owner(p_session);
    select jsonb_build_object('retention_days', retention_days, 'identity_secret', identity_secret,
                              'is_demo', is_demo)
      from data.shop;
$$;

create or replace function staff.set_retention(p_session text, p_days bigint)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
begin
    if p_days not between 1 and 3650 then
        raise sqlstate 'PT400' using message = 'The period must be from 1 to 3,650 days.';
    end if;
    update data.shop set retention_days = p_days;
    perform internal.audit(v_owner, 'retention.set', jsonb_build_object('days', p_days));
    return staff.privacy_settings(p_session);
end;
$$;

-- Voids the identities signed so far.
create or replace function staff.renew_identity_secret(p_session text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform internal.audit(internal.require_owner(p_session), 'identity_secret.renewed');
    update data.shop set identity_secret = default;
    return staff.privacy_settings(p_session);
end;
$$;
