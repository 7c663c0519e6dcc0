-- A ticket's life. Whatever writes to a conversation locks it first, and the ticket second.

-- Random, so that it tells nothing of the shop's volume; no vowels and no look-alikes.
create or replace function internal.new_reference(p_prefix text)
returns text
language plpgsql
as $$
declare
    v_reference text;
begin
    loop
        select p_prefix || string_agg(substr('23456789BCDFGHJKMNPQRSTVWXZ',
                                             1 + floor(random() * 27)::int, 1), '')
          into v_reference from generate_series(1, 6);
        -- One that held three digits in a row could pass for an order number.
        exit when v_reference !~ '\d{3}'
              and not exists (select from data.ticket where id = v_reference)
              and not exists (select from data.escalation where id = v_reference);
    end loop;
    return v_reference;
end;
$$;

create or replace function internal.response_hours(p_priority text)
returns int
language sql immutable
as $$
    select case p_priority when 'urgent' then 2 when 'high' then 8 when 'low' then 72 else 24 end;
$$;

-- Locks a conversation and its successors, and returns the one that the customer is in now.
create or replace function internal.lock_live_conversation(p_conversation bigint)
returns bigint
language plpgsql
as $$
declare
    v_next bigint;
begin
    select successor_id into v_next from data.conversation
     where id = p_conversation for no key update;
    return case when v_next is null then p_conversation
                else internal.lock_live_conversation(v_next) end;
end;
$$;

create or replace function internal.keep_ticket_times()
returns trigger
language plpgsql
as $$
declare
    v_span interval := make_interval(hours => internal.response_hours(new.priority));
begin
    if tg_op = 'INSERT' then
        new.id := coalesce(new.id, internal.new_reference('TKT-'));
        new.live_conversation_id := coalesce(new.live_conversation_id, new.conversation_id);
        new.due_at := coalesce(new.due_at, internal.after_open_time(new.created_at, v_span));
    else
        new.updated_at := now();
        if new.priority <> old.priority then
            new.due_at := internal.after_open_time(new.created_at, v_span);
        end if;
    end if;
    new.resolved_at := case when new.status in ('resolved', 'closed')
                            then coalesce(new.resolved_at, now()) end;
    return new;
end;
$$;

create or replace trigger keep_times before insert or update on data.ticket
    for each row execute function internal.keep_ticket_times();

-- Returns the new ticket's id. With no address given, the conversation's is used.
create or replace function internal.open_ticket(
    p_conversation bigint, p_issue text, p_priority text default null, p_email text default null,
    p_channel text default 'chat', p_turn bigint default null)
returns text
language plpgsql
as $$
declare
    v_live bigint := internal.lock_live_conversation(p_conversation);
    v_text text := concat_ws(E'\n', p_issue, internal.customer_text(p_conversation));
    v_order bigint := internal.mentioned_order(v_text);
    v_ticket text;
begin
    insert into data.ticket (conversation_id, live_conversation_id, turn_id, issue, priority,
                             channel, email, order_id, product_id)
    select id, v_live, p_turn, p_issue, coalesce(p_priority, 'medium'), p_channel,
           coalesce(lower(p_email), email, proven_email), v_order,
           internal.mentioned_product(v_text, v_order)
      from data.conversation where id = p_conversation
    returning id into v_ticket;
    return v_ticket;
end;
$$;

create or replace function internal.lock_ticket(p_ticket text)
returns data.ticket
language plpgsql
as $$
declare
    v_ticket data.ticket;
begin
    perform internal.lock_live_conversation(conversation_id) from data.ticket where id = p_ticket;
    select * into v_ticket from data.ticket where id = p_ticket for no key update;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such ticket.';
    end if;
    return v_ticket;
end;
$$;

-- Posts to a locked ticket's conversation and to the live one. Returns the latter's message.
create or replace function internal.post_to_ticket_chat(
    p_ticket data.ticket, p_role text, p_body text, p_author text default null)
returns bigint
language plpgsql
as $$
begin
    if p_ticket.conversation_id <> p_ticket.live_conversation_id then
        perform internal.post_message(p_ticket.conversation_id, p_role, p_body, p_author);
    end if;
    return internal.post_message(p_ticket.live_conversation_id, p_role, p_body, p_author);
end;
$$;

-- A reply from outside the chat. It reopens the ticket, whatever its state. Returns the reply's id.
create or replace function internal.customer_reply(p_ticket text, p_body text)
returns bigint
language plpgsql
as $$
declare
    v_ticket data.ticket := internal.lock_ticket(p_ticket);
    v_reply bigint;
begin
    update data.ticket set status = 'open' where id = p_ticket;
    insert into data.ticket_reply (ticket_id, kind, author, body, message_id)
    values (p_ticket, 'customer', v_ticket.email, p_body,
            internal.post_to_ticket_chat(v_ticket, 'user', p_body))
    returning id into v_reply;
    return v_reply;
end;
$$;

-- Whether a message comes right after a reply to the ticket, and is more than a word of thanks.
create or replace function internal.disputes_resolution(p_ticket text, m data.message)
returns boolean
language sql stable
as $$
    select m.content !~* ('^\W*((ok|okay|great|perfect|lovely|many|thanks?|thx|you|cheers|so|very|'
                          'much|a lot|all good|that (works|worked|helped)|(good)?bye)\M\W*)*$')
       and exists (select from data.ticket_reply
                    where ticket_id = p_ticket and kind = 'staff'
                      and message_id = (select id from data.message
                                         where conversation_id = m.conversation_id and id < m.id
                                         order by id desc limit 1));
$$;

-- What a customer writes in the chat is an answer to any ticket that was waiting for one.
-- A chat with no ticket pays one index probe.
create or replace function internal.follow_chat()
returns trigger
language plpgsql
as $$
declare
    v_ticket record;
begin
    for v_ticket in
        select id, status, email from data.ticket
         where live_conversation_id = new.conversation_id and status <> 'closed'
         order by updated_at desc limit 5
    loop
        continue when v_ticket.status = 'resolved'
                      and not internal.disputes_resolution(v_ticket.id, new);
        if v_ticket.status <> 'open' then
            update data.ticket set status = 'open' where id = v_ticket.id;
            insert into data.ticket_reply (ticket_id, kind, author, body, message_id)
            values (v_ticket.id, 'customer', v_ticket.email, new.content, new.id);
        end if;
        perform internal.add_ticket_words(v_ticket.id, new.content);
    end loop;
    return null;
end;
$$;

create or replace trigger follow_chat after insert on data.message
    for each row when (new.role = 'user') execute function internal.follow_chat();

create or replace function timer.mark_overdue_tickets()
returns void
language sql
as $$
    update data.ticket set overdue_at = now()
     where id in (select id from data.ticket
                   where status = 'open' and first_response_at is null and overdue_at is null
                     and due_at < now()
                   order by due_at limit 100 for no key update skip locked);
$$;

-- What a customer, and so a model, may know of a ticket.
create or replace function internal.ticket_for_customer(p_ticket text)
returns jsonb
language sql stable
as $$
    select jsonb_build_object(
               'id', id, 'status', status, 'priority', priority, 'rating', rating,
               'due_at', due_at, 'due', internal.shop_time(due_at), 'is_late', due_at < now(),
               'hours', case when due_at = created_at + make_interval(hours => h) then h end,
               'answered', first_response_at is not null, 'has_email', email is not null)
      from data.ticket, internal.response_hours(priority) h
     where id = p_ticket;
$$;

-- Keeps the address for the conversation and its unresolved tickets, and returns those.
create or replace function internal.keep_email(p_conversation bigint, p_email text)
returns jsonb
language sql
as $$
    update data.conversation set email = internal.checked_email(p_email) where id = p_conversation;
    with changed as (
        update data.ticket set email = internal.checked_email(p_email)
         where live_conversation_id = p_conversation and resolved_at is null and channel = 'chat'
        returning id)
    select jsonb_build_object('email', internal.checked_email(p_email),
                              'tickets', coalesce(jsonb_agg(id order by id), '[]'))
      from changed;
$$;

-- One ticket a turn, however often the turn is retried or the model repeats itself. One that
-- the turn's own hand-off has just left behind is given the better wording.
create or replace function agent.create_ticket(
    p_turn bigint, p_issue text, p_priority text, p_email text default null)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_conversation bigint := internal.lock_turn_conversation(p_turn);
    v_ticket text := (select id from data.ticket where turn_id = p_turn);
begin
    if v_ticket is null then
        update data.ticket
           set turn_id = p_turn, issue = p_issue, priority = coalesce(p_priority, priority)
         where id = (select id from data.ticket
                      where conversation_id = v_conversation and turn_id is null
                        and created_at >= (select started_at from data.turn where id = p_turn)
                      limit 1)
        returning id into v_ticket;
    end if;
    if v_ticket is null then
        update data.conversation set email = lower(p_email)
         where id = v_conversation and email is null and p_email is not null;
        v_ticket := internal.open_ticket(v_conversation, p_issue, p_priority, null, 'chat', p_turn);
    end if;
    return internal.ticket_for_customer(v_ticket);
end;
$$;

-- Whether an unresolved ticket of this conversation lacks an address, and whether there is any.
create or replace function agent.contact_need(p_turn bigint)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select jsonb_build_object('has_ticket', count(*) > 0, 'lacks_email', count(*) > count(k.email))
      from data.turn t
      join data.ticket k on k.live_conversation_id = t.conversation_id
     where t.id = p_turn and k.resolved_at is null and k.channel = 'chat';
$$;

create or replace function agent.save_contact(p_turn bigint, p_email text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.keep_email(internal.lock_turn_conversation(p_turn), p_email);
$$;

-- The customer's own tickets. A ticket's or an escalation's reference narrows the list, and opens
-- nothing.
create or replace function agent.own_tickets(p_turn bigint, p_ticket text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select jsonb_build_object('tickets', coalesce(jsonb_agg(
               internal.ticket_for_customer(id) order by created_at desc), '[]'))
      from (select k.id, k.created_at
              from data.turn t
              join data.conversation c on c.id = t.conversation_id
              join data.ticket k on k.conversation_id = c.id or k.live_conversation_id = c.id
                   or k.email = case when c.proven_until > now() then c.proven_email end
             where t.id = p_turn and (p_ticket is null or k.id in (
                       upper(p_ticket),
                       (select ticket_id from data.escalation where id = upper(p_ticket))))
             order by k.created_at desc limit 5) own;
$$;
