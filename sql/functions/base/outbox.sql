-- The outbox: queueing, and the sender's side of it.

-- Queues one signed webhook for each endpoint that listens to the event's topic.
create or replace function internal.enqueue(p_event text, p_payload jsonb)
returns void
language sql
as $$
    insert into data.outbox (kind, subject, body, endpoint_id)
    select 'webhook', p_event,
           jsonb_build_object('event', p_event, 'created_at', now(), 'data', p_payload), id
      from data.webhook_endpoint
     where split_part(p_event, '.', 1) = any (topics);
$$;

-- Queues plain-text mail. With a ticket it joins that ticket's thread.
create or replace function internal.queue_mail(
    p_to text, p_subject text, p_body text, p_ticket text default null, p_link text default null)
returns void
language sql
as $$
    insert into data.outbox (kind, recipient, subject, body, ticket_id, link)
    values ('mail', p_to, regexp_replace(p_subject, '[[:cntrl:][:space:]]+', ' ', 'g'), p_body,
            p_ticket, p_link);
$$;

-- Claims what is due, at most four at a time for each destination, so that one which hangs holds
-- up no other. A claim outlasts the sender's time-out; if the sender dies, it lapses.
create or replace function jobs.claim_deliveries(p_can_mail boolean)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    with destination (id) as (
        select id from data.webhook_endpoint union all select 0 where p_can_mail
    ), claimed as (
        update data.outbox
           set attempts = attempts + 1, claimed_until = now() + interval '25 seconds',
               due_at = now() + interval '25 seconds'
         where id = any (array(
               select o.id from destination d, lateral (
                   select id from data.outbox
                    where status = 'pending' and coalesce(endpoint_id, 0) = d.id and due_at <= now()
                    order by due_at
                    limit (select greatest(4 - count(*), 0) from data.outbox
                            where claimed_until > now() and coalesce(endpoint_id, 0) = d.id)
                      for no key update skip locked) o))
        returning *
    )
    select coalesce(jsonb_agg(jsonb_build_object(
               'id', c.id, 'key', c.key, 'kind', c.kind, 'subject', c.subject, 'body', c.body,
               'recipient', c.recipient, 'link', c.link, 'url', e.url, 'secret', e.secret,
               'created_at', extract(epoch from c.created_at)::bigint, 'shop', shop.name,
               'thread', t.reply_key, 'in_reply_to', t.last_received) order by c.id), '[]')
      from claimed c
      cross join data.shop
      left join data.webhook_endpoint e on e.id = c.endpoint_id
      left join data.mail_thread t on t.ticket_id = c.ticket_id;
$$;

-- With no error it was sent. Otherwise the wait doubles from 2 seconds to 15 minutes, for about
-- three days; after that, or a final refusal, it stays in the console until someone retries it.
create or replace function jobs.settle_delivery(p_id bigint, p_error text, p_final boolean)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.outbox
       set status = case when p_error is null then 'sent'
                         when p_final or attempts >= 300 then 'failed' else 'pending' end,
           due_at = now() + least(2 ^ least(attempts, 10), 900) * interval '1 second',
           claimed_until = null, last_error = p_error, ended_at = now(),
           -- A sent mail may have held a code or a private link.
           body = case when p_error is null then '' else body end,
           link = case when p_error is not null then link end
     where id = p_id and status = 'pending';
$$;

create or replace function jobs.announce_mail(p_can_mail boolean)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.shop set sends_mail = p_can_mail where sends_mail <> p_can_mail;
$$;

create or replace function timer.forget_deliveries()
returns void
language sql
as $$
    delete from data.outbox where id = any (array(
        select id from data.outbox
         where status = 'sent' and ended_at < now() - interval '30 days' limit 1000));
$$;

-- The latest hundred in a state, without their bodies, and the endpoints.
create or replace function staff.list_outbox(p_session text, p_status text)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform internal.require_owner(p_session);
    return jsonb_build_object(
        'counts', (select jsonb_build_object(
                       'pending', count(*) filter (where status = 'pending'),
                       'failed', count(*) filter (where status = 'failed'))
                     from data.outbox where status <> 'sent'),
        'deliveries', array(
            select jsonb_build_object(
                'id', o.id, 'kind', o.kind, 'subject', o.subject, 'status', o.status,
                'to', coalesce(o.recipient, e.url), 'ticket_id', o.ticket_id,
                'attempts', o.attempts, 'last_error', o.last_error, 'created_at', o.created_at,
                'next_attempt_at', case when o.status = 'pending' then o.due_at end)
              from data.outbox o left join data.webhook_endpoint e on e.id = o.endpoint_id
             where p_status is null or o.status = p_status
             order by o.id desc limit 100),
        'endpoints', array(
            select jsonb_build_object('id', id, 'url', url, 'topics', topics)
              from data.webhook_endpoint order by id));
end;
$$;

-- Tries one unsent delivery again at once or, with no id, all of them.
create or replace function staff.retry_deliveries(p_session text, p_id bigint)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_count int;
begin
    perform internal.require_owner(p_session);
    update data.outbox set status = 'pending', due_at = now(), attempts = 0
     where status <> 'sent' and (p_id is null or id = p_id)
       and coalesce(claimed_until < now(), true);
    get diagnostics v_count = row_count;
    return jsonb_build_object('retried', v_count);
end;
$$;

create or replace function staff.discard_delivery(p_session text, p_id bigint)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
begin
    delete from data.outbox where id = p_id and status <> 'sent';
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such unsent message.';
    end if;
    perform internal.audit(v_owner, 'outbox.discarded', jsonb_build_object('id', p_id));
    return jsonb_build_object('id', p_id);
end;
$$;

-- The secret is in this reply and in no other.
create or replace function staff.add_endpoint(
    p_session text, p_url text, p_topics jsonb, p_secret text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_known constant text[] := '{ticket,escalation,stock,request}';
    v_topics text[] := case when p_topics is null then v_known
                            else array(select distinct jsonb_array_elements_text(p_topics)) end;
    v_id bigint;
begin
    if p_url !~ '^https?://[^[:space:]]+$' then
        raise sqlstate 'PT400' using message = 'The address must start with https:// or http://.';
    elsif v_topics = '{}' or not v_topics <@ v_known then
        raise sqlstate 'PT400'
            using message = 'Choose among these topics: ' || array_to_string(v_known, ', ') || '.';
    elsif (select count(*) from data.webhook_endpoint) >= 10 then
        raise sqlstate 'PT409' using message = 'There may be at most 10 webhooks.';
    end if;

    insert into data.webhook_endpoint (url, secret, topics) values (p_url, p_secret, v_topics)
    returning id into v_id;
    perform internal.audit(v_owner, 'webhook.added', jsonb_build_object('id', v_id));
    return jsonb_build_object('id', v_id, 'url', p_url, 'topics', v_topics, 'secret', p_secret);
end;
$$;

create or replace function staff.remove_endpoint(p_session text, p_id bigint)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
begin
    delete from data.webhook_endpoint where id = p_id;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such webhook.';
    end if;
    perform internal.audit(v_owner, 'webhook.removed', jsonb_build_object('id', p_id));
    return jsonb_build_object('id', p_id);
end;
$$;
