-- What waits in the outbox: the sender's side of it, and the owner's.

-- What the sender needs to know of a claimed row.
create or replace function internal.delivery_json(o data.outbox)
returns jsonb
language sql stable
as $$
    select jsonb_build_object(
               'id', o.id, 'key', o.key, 'kind', o.kind, 'subject', o.subject, 'body', o.body,
               'recipient', o.recipient, 'link', o.link, 'url', e.url, 'secret', e.secret,
               'format', internal.webhook_format(e.format, e.url),
               'created_at', extract(epoch from o.created_at)::bigint, 'shop', shop.name,
               'thread', h.reply_key, 'in_reply_to', h.last_received,
               'to', case when r.id is not null and o.recipient = any (h.cc) then t.email end,
               'cc', case when r.staff_id is not null then h.cc end,
               'files', array(select jsonb_build_object('id', id, 'name', file_name,
                                                        'type', content_type)
                                from data.attachment where reply_id = r.id order by id))
      from data.shop
      left join data.webhook_endpoint e on e.id = o.endpoint_id
      left join data.ticket t on t.id = o.ticket_id
      left join data.mail_thread h on h.ticket_id = o.ticket_id
      left join data.ticket_reply r on r.id = o.reply_id;
$$;

create or replace function internal.mail_account(m data.mailbox)
returns jsonb
language sql stable
as $$
    select to_jsonb(m) || jsonb_build_object('is_stale', m.access_until < now() + interval '10 minutes');
$$;

-- Claims what is due, a few at a time for each destination, so that one which hangs holds up no
-- other. A claim outlasts the sender's time-out; if the sender dies, it lapses.
create or replace function jobs.claim_deliveries(p_has_smtp_url boolean)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    with destination (id, at_once) as (
        select id, 4 from data.webhook_endpoint
         union all -- Microsoft 365 allows three connections.
        select 0, case when paused_until is null then 3 when paused_until <= now() then 1 else 0 end
          from data.mailbox
         where p_has_smtp_url or smtp_url is not null and coalesce(access_until > now(), true)
    ), claimed as (
        update data.outbox x
           set attempts = attempts + 1, account_revision = (select revision from data.mailbox),
               (claimed_until, due_at) = (select until, until from internal.claim_end(x.reply_id) until)
         where id = any (array(
               select o.id from destination d, lateral (
                   select id from data.outbox
                    where status = 'pending' and coalesce(endpoint_id, 0) = d.id and due_at <= now()
                    order by due_at
                    limit (select greatest(d.at_once - count(*), 0) from data.outbox
                            where claimed_until > now() and coalesce(endpoint_id, 0) = d.id)
                      for no key update skip locked) o))
        returning x
    )
    select jsonb_build_object(
               'deliveries', jsonb_agg(internal.delivery_json(x) order by (x).id),
               'account', (select internal.mail_account(m) from data.mailbox m
                            where exists (select from claimed)))
      from claimed;
$$;

-- clients/courier.c allows a delivery 20 seconds, and one more for each 100 kB.
create or replace function internal.claim_end(p_reply bigint)
returns timestamptz
language sql stable
as $$
    select now() + (25 + coalesce(sum(length(content)), 0) / 50000) * interval '1 second'
      from data.attachment where reply_id = p_reply;
$$;

-- Ends the wait for the next try; the pause itself ends with the first mail that is accepted.
create or replace function internal.try_mail_again()
returns void
language sql
as $$
    update data.mailbox set paused_until = now() where paused_until > now();
$$;

-- `p_outcome` is sent; passing, for a fault that may pass; final; or account, for a refusal of
-- whatever the shop sends. After a passing fault the wait doubles from 2 seconds to 15 minutes,
-- for about three days. What has failed stays in the console until someone retries it.
create or replace function jobs.settle_delivery(p_id bigint, p_outcome text, p_error text)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_is_sent boolean := p_outcome = 'sent';
    o data.outbox;
begin
    update data.outbox
       set status = case when v_is_sent then 'sent'
                         when p_outcome = 'account' then 'pending'
                         when p_outcome = 'final' or attempts >= 300 then 'failed'
                         else 'pending' end,
           attempts = attempts - (p_outcome = 'account')::int,
           due_at = now() + least(2 ^ least(attempts, 10), 900) * interval '1 second',
           claimed_until = null, last_error = p_error, ended_at = now(),
           -- A mail is kept for a week, so that it can be sent again if it comes back.
           body = case when v_is_sent and (is_fleeting or kind = 'webhook') then '' else body end
     where id = p_id and status = 'pending'
    returning * into o;

    if o.kind = 'webhook' and v_is_sent then
        perform internal.clear_alert('webhook ' || o.endpoint_id);
    elsif o.kind = 'webhook' and o.status = 'failed' then
        perform internal.raise_alert('connection', 'A webhook is failing', p_error,
                                     '/staff#/outbox', 'webhook ' || o.endpoint_id);
    elsif p_outcome = 'account' then
        -- All mail waits, and one tries now and then, unless the owner has changed the account since.
        update data.mailbox set paused_until = now() + interval '5 minutes', send_error = p_error
         where revision = o.account_revision;
        perform internal.raise_alert('connection', 'Mail is not being sent', p_error,
                                     '/staff#/mailbox', 'sending mail') where found;
    elsif o.kind = 'mail' and v_is_sent then
        -- A mail whose sending began before the refusal does not show that the account works.
        update data.mailbox set paused_until = null, send_error = null where paused_until <= now();
        perform internal.clear_alert('sending mail') where found;
    end if;
end;
$$;

-- A relay takes any mail, and reports an unknown address later.
create or replace function internal.note_bounce(p_id bigint, p_cause text)
returns void
language sql
as $$
    update data.outbox
       set status = 'failed', claimed_until = null,
           last_error = format('It came back: “%s”.', btrim(regexp_replace(p_cause, '\s+', ' ', 'g')))
     where id = p_id;
$$;

-- Each start of a jobs process may bring new settings, so a paused queue tries again.
create or replace function jobs.announce_start()
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.try_mail_again();
    update data.mailbox set due_at = now() where read_error is not null;
$$;

create or replace function jobs.announce_mail(p_has_smtp_url boolean)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.shop set sends_mail = not sends_mail
     where sends_mail <> (select p_has_smtp_url or smtp_url is not null from data.mailbox);
$$;

create or replace function timer.forget_deliveries()
returns void
language sql
as $$
    update data.outbox set body = '', link = null where id = any (array(
        select id from data.outbox
         where status = 'sent' and body <> '' and ended_at < now() - interval '7 days' limit 1000));
    delete from data.outbox where id = any (array(
        select id from data.outbox
         where status = 'sent' and ended_at < now() - interval '30 days' limit 1000));
$$;

-- A purchase order counts as mailed unless its mail has failed, or was discarded unsent.
create or replace function internal.follow_purchase_mail()
returns trigger
language plpgsql
as $$
begin
    update data.purchase_order
       set mailed_at = (select max(created_at) from data.outbox
                         where purchase_id = old.purchase_id and status <> 'failed')
     where id = old.purchase_id;
    return null;
end;
$$;

create or replace trigger follow_purchase after update of status or delete on data.outbox
    for each row when (old.purchase_id is not null and old.status <> 'sent')
    execute function internal.follow_purchase_mail();

create or replace trigger follow_purchase_bounce after update of status on data.outbox
    for each row when (old.purchase_id is not null and old.status = 'sent')
    execute function internal.follow_purchase_mail();

-- The state of a purchase order's latest mail, or null.
create or replace function internal.purchase_mail(p_purchase bigint)
returns jsonb
language sql stable
as $$
    select jsonb_build_object('status', status, 'last_error', last_error)
      from data.outbox where purchase_id = p_purchase order by id desc limit 1;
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
        'mail_from', (select address from data.mailbox where smtp_url is not null),
        'paused', (select send_error from data.mailbox),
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
            select jsonb_build_object('id', id, 'url', url, 'topics', topics,
                                      'format', internal.webhook_format(format, url))
              from data.webhook_endpoint order by id));
end;
$$;

-- Returns how many of them will be tried again. A failed mail gets a new Message-ID, or a server
-- that has seen the old one might drop it.
create or replace function internal.retry_deliveries(p_ids bigint[])
returns int
language plpgsql
as $$
declare
    v_count int;
begin
    perform internal.try_mail_again();
    update data.outbox
       set status = 'pending', due_at = now(), attempts = 0,
           key = case when kind = 'mail' and status = 'failed' then gen_random_uuid() else key end
     where id = any (p_ids) and status <> 'sent' and body <> ''
       and coalesce(claimed_until < now(), true);
    get diagnostics v_count = row_count;
    return v_count;
end;
$$;

-- Tries one unsent delivery again at once or, with no id, all of them.
create or replace function staff.retry_deliveries(p_session text, p_id bigint)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform internal.require_owner(p_session);
    if exists (select from data.outbox where id = p_id and status = 'failed' and body = '') then
        raise sqlstate 'PT409' using message = 'Its text was not kept, so it cannot be sent again.';
    end if;
    return jsonb_build_object('retried', internal.retry_deliveries(array(
        select id from data.outbox where status <> 'sent' and (p_id is null or id = p_id))));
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
