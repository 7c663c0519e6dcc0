-- Exporting and erasing what is known of a customer. Erasure blanks words and keeps rows, so every
-- count and time in the reports stays as it was.

create or replace function internal.conversations_of(p_email text)
returns bigint[]
language sql stable
as $$
    select array(
        select id from data.conversation where p_email in (email, proven_email, signed_email)
        union
        select unnest(array[conversation_id, live_conversation_id])
          from data.ticket where email = p_email
        union
        select conversation_id from data.stock_alert where email = p_email
        union -- The chat may have proved another address since.
        select r.conversation_id from data.order_request r
          join data.customer_order o on o.id = r.order_id where o.email = p_email);
$$;

create or replace function internal.erase_tickets(p_tickets text[])
returns void
language sql
as $$
    update data.ticket set issue = '[erased]', email = null, rating_comment = null
     where id = any (p_tickets);
    update data.ticket_reply set body = '[erased]', author = case when kind <> 'customer' then author end
     where ticket_id = any (p_tickets);
    update data.ticket_words set words = internal.search_words(ticket_id)
     where ticket_id = any (p_tickets);
    delete from data.mail_thread where ticket_id = any (p_tickets);
    delete from data.received_mail where ticket_id = any (p_tickets);
    -- Mail to staff and webhooks quote the ticket too.
    delete from data.outbox
     where ticket_id = any (p_tickets)
        or status <> 'sent' and substring(subject || body from 'TKT-\w+') = any (p_tickets);
$$;

create or replace function internal.erase_conversations(p_ids bigint[])
returns void
language plpgsql
as $$
declare
    v_turns bigint[] := array(select id from data.turn where conversation_id = any (p_ids));
begin
    update data.conversation
       set session_id = default, email = null, proven_email = null, proven_until = null,
           signed_email = null, lease_turn_id = null, erased_at = now()
     where id = any (p_ids);
    update data.message set content = '[erased]' where conversation_id = any (p_ids);
    update data.tool_call
       set thought = null, input = '{}', output = '[erased]',
           result = jsonb_strip_nulls(jsonb_build_object(
               'confident', result -> 'confident', 'products', result -> 'products',
               'error', case when result ? 'error' then '[erased]' end))
     where turn_id = any (v_turns);
    update data.fact_catch set text = '[erased]' where turn_id = any (v_turns);
    update data.answer_rating set comment = null where conversation_id = any (p_ids);
    update data.escalation
       set reason = '[erased]', ended_at = coalesce(ended_at, now()),
           status = case when status in ('waiting', 'claimed') then 'left' else status end
     where conversation_id = any (p_ids);
    update data.proposal p set input = '[erased]', proposed_by = '[erased]', note = null,
                               detail = detail - 'address'
      from data.order_request r where r.proposal_id = p.id and r.conversation_id = any (p_ids);

    delete from data.order_request where conversation_id = any (p_ids);
    delete from data.unanswered_question where turn_id = any (v_turns);
    delete from data.attachment where conversation_id = any (p_ids);
    delete from data.stock_alert where conversation_id = any (p_ids);
    delete from data.challenge where conversation_id = any (p_ids);
    perform internal.erase_tickets(
        array(select id from data.ticket where conversation_id = any (p_ids)));
end;
$$;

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
        perform internal.erase_conversations(v_ids);
        -- Mail and webhooks about a request quote it, and failed ones are kept for ever.
        delete from data.outbox where status <> 'pending' and created_at < v_limit;
    end if;
end;
$$;

create or replace function staff.export_customer(p_session text, p_email text)
returns json
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_email text := internal.checked_email(p_email);
    v_ids bigint[] := internal.conversations_of(v_email);
begin
    perform internal.audit(v_owner, 'customer.exported');
    return json_build_object(
        'email', v_email,
        'orders', array(
            select internal.order_in_full(id)
                   || jsonb_build_object('name', customer_name, 'address', shipping_address)
              from data.customer_order where email = v_email order by placed_at),
        'conversations', array(
            select json_build_object(
                'started_at', c.created_at,
                'messages', array(select internal.message_json(m) from data.message m
                                   where conversation_id = c.id order by id),
                'ratings', array(select to_jsonb(r) - 'conversation_id' from data.answer_rating r
                                  where conversation_id = c.id),
                'photos', array(select json_build_object('name', file_name, 'type', content_type,
                                                         'base64', encode(content, 'base64'))
                                  from data.attachment where conversation_id = c.id order by id))
              from data.conversation c
             where id = any (v_ids) and exists (select from data.message where conversation_id = c.id)
             order by id),
        'tickets', array(
            select internal.ticket_payload(t) || jsonb_build_object(
                'rating', rating, 'rating_comment', rating_comment,
                'replies', array(select jsonb_build_object('from', kind, 'message', body,
                                                           'created_at', created_at)
                                   from data.ticket_reply
                                  where ticket_id = t.id and kind <> 'note' order by id))
              from data.ticket t where conversation_id = any (v_ids) order by created_at),
        'requests', array(select internal.request_payload(r) from data.order_request r
                           where conversation_id = any (v_ids) and proposal_id is not null),
        'stock_alerts', array(select p.name from data.stock_alert a
                                join data.product p on p.id = a.product_id where a.email = v_email));
end;
$$;

-- A chat or ticket that only mentions the address may be somebody else's, so it loses just that.
create or replace function internal.erase_mentions(p_email text, p_pattern text)
returns void
language plpgsql
as $$
declare
    v_table text;
    v_column text;
begin
    for v_table, v_column in values
        ('message', 'content'), ('ticket', 'issue'), ('ticket', 'rating_comment'),
        ('ticket_reply', 'body'), ('mail_thread', 'subject'), ('escalation', 'reason'),
        ('answer_rating', 'comment'), ('fact_catch', 'text'), ('order_request', 'words'),
        ('proposal', 'input'), ('proposal', 'note')
    loop
        execute format($sql$update data.%1$I set %2$I = regexp_replace(%2$I, $1, '[erased]', 'gi')
                             where strpos(%2$I, '@') > 0 and %2$I ~* $1$sql$, v_table, v_column)
          using p_pattern;
    end loop;
    update data.tool_call
       set input = regexp_replace(input::text, p_pattern, '[erased]', 'gi')::jsonb,
           result = regexp_replace(result::text, p_pattern, '[erased]', 'gi')::jsonb,
           output = regexp_replace(output, p_pattern, '[erased]', 'gi'),
           thought = regexp_replace(thought, p_pattern, '[erased]', 'gi')
     where concat(input, output, thought) ilike '%' || p_email || '%';
    update data.ticket_words
       set words = ts_delete(words, tsvector_to_array(internal.search_words(split_part(p_email, '@', 1))))
     where words @@ plainto_tsquery('english', internal.split_words(p_email));
    delete from data.unanswered_question where question ~* p_pattern;
end;
$$;

-- The audit log records that it was done, and not to whom.
create or replace function staff.erase_customer(p_session text, p_email text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_email text := internal.checked_email(p_email);
    v_ids bigint[] := internal.conversations_of(v_email);
    v_orders bigint[] := array(select id from data.customer_order where email = v_email);
    -- In JSON an address may follow an escaped line break.
    v_pattern text := '(?:(?<![\w.%+-])|(?<=\\[nrt]))'
                      || regexp_replace(v_email, '\W', '\\\&', 'g') || '(?!\.?[\w-])';
    v_counts jsonb := jsonb_build_object(
        'conversations', cardinality(v_ids), 'orders', cardinality(v_orders),
        'tickets', (select count(*) from data.ticket where conversation_id = any (v_ids)));
begin
    perform internal.erase_conversations(v_ids);
    update data.customer_order set email = null, customer_name = null, shipping_address = null
     where id = any (v_orders);
    delete from data.shipment where order_id = any (v_orders);
    delete from data.challenge where email = v_email;
    delete from data.allowance where key ~* v_pattern;
    delete from data.outbox where lower(recipient) = v_email or body ~* v_pattern;
    perform internal.erase_mentions(v_email, v_pattern);

    perform internal.audit(v_owner, 'customer.erased', v_counts);
    return v_counts;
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
