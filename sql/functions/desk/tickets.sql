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
    new.snoozed_until := case when new.resolved_at is null then new.snoozed_until end;
    new.merged_into := case when new.status = 'closed' then new.merged_into end;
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

-- The conversations that show a ticket: where it began, where the customer is now, and what its
-- mailed link opened; and the same of each ticket that was merged into it.
create or replace function internal.ticket_chats(t data.ticket)
returns setof bigint
language sql stable
as $$
    with family as (
        select t.id, t.conversation_id, t.live_conversation_id
        union all
        select id, conversation_id, live_conversation_id from data.ticket where merged_into = t.id)
    select unnest(array[conversation_id, live_conversation_id]) from family
    union
    select v.conversation_id from family f join data.ticket_visit v on v.ticket_id = f.id
     where not v.has_ended
    order by 1;
$$;

-- Every conversation that shows a ticket or once did, leaving aside those of merged tickets.
create or replace function internal.chats_ever(t data.ticket)
returns setof bigint
language sql stable rows 3
as $$
    with recursive chain (id) as (
        select t.conversation_id
        union
        select successor_id from chain join data.conversation using (id)
         where successor_id is not null)
    select id from chain
    union
    select conversation_id from data.ticket_visit where ticket_id = t.id;
$$;

-- The tickets that were opened in a conversation, or whose mailed link opened it. Every customer's
-- message asks whether there are any, and this costs half as much as chat_tickets.
create or replace function internal.linked_tickets(p_conversation bigint)
returns setof text
language sql stable
as $$
    select id from data.ticket where live_conversation_id = p_conversation
    union all
    select ticket_id from data.ticket_visit where conversation_id = p_conversation and not has_ended;
$$;

-- The tickets that a conversation shows. A merged one gives way to the ticket that it went into.
create or replace function internal.chat_tickets(p_conversation bigint)
returns setof data.ticket
language sql stable
as $$
    select * from data.ticket
     where id = any (array(
           select coalesce(merged_into, id) from data.ticket
            where id = any (array(select * from internal.linked_tickets(p_conversation)))));
$$;

create or replace function internal.lock_ticket(p_ticket text)
returns data.ticket
language plpgsql
as $$
declare
    v_ticket data.ticket;
begin
    perform internal.lock_live_conversation(chat)
       from data.ticket t, internal.ticket_chats(t) chat where t.id = p_ticket;
    select * into v_ticket from data.ticket where id = p_ticket for no key update;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such ticket.';
    end if;
    return v_ticket;
end;
$$;

-- Posts to every conversation that shows a locked ticket. Returns the live one's message.
create or replace function internal.post_to_ticket(
    t data.ticket, p_role text, p_body text, p_author text default null)
returns bigint
language sql
as $$
    update data.conversation set active_at = now()
     where id = any (array(select internal.ticket_chats(t)));
    with posted as (
        insert into data.message (conversation_id, ticket_id, role, author, content, token_count)
        select chat, t.id, p_role, p_author, p_body, internal.estimate_tokens(p_body)
          from internal.ticket_chats(t) chat
        returning id, conversation_id)
    select id from posted where conversation_id = t.live_conversation_id;
$$;

-- Puts a customer's words before staff, whatever the ticket's state. Returns the reply's id.
create or replace function internal.reopen_ticket(p_ticket text, p_body text, p_message bigint)
returns bigint
language sql
as $$
    update data.ticket set status = 'open', snoozed_until = null where id = p_ticket;
    select internal.add_ticket_words(p_ticket, p_body);
    insert into data.ticket_reply (ticket_id, kind, author, body, message_id)
    select id, 'customer', email, p_body, p_message from data.ticket where id = p_ticket
    returning id;
$$;

-- A reply from outside the chat. One to a merged ticket goes to the ticket that carries it on.
-- Returns the reply's id.
create or replace function internal.customer_reply(p_ticket text, p_body text)
returns bigint
language plpgsql
as $$
declare
    t data.ticket := internal.lock_ticket(p_ticket);
begin
    if t.merged_into is not null then
        return internal.customer_reply(t.merged_into, p_body);
    end if;
    return internal.reopen_ticket(t.id, p_body, internal.post_to_ticket(t, 'user', p_body));
end;
$$;

-- Snoozing does not move the due time, so a snoozed ticket wakes when it becomes overdue.
create or replace function timer.mark_overdue_tickets()
returns void
language sql
as $$
    update data.ticket set overdue_at = now(), snoozed_until = null
     where id in (select id from data.ticket
                   where resolved_at is null and first_response_at is null and overdue_at is null
                     and due_at < now()
                   order by due_at limit 100 for no key update skip locked);
$$;

create or replace function timer.wake_tickets()
returns void
language sql
as $$
    update data.ticket set status = 'open', snoozed_until = null
     where id in (select id from data.ticket where snoozed_until <= now()
                   limit 100 for no key update skip locked);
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

-- Stores the address on the conversation and its tickets, and returns those. A ticket that is
-- resolved, or from before "New conversation", takes it only if it has no address or the one being
-- corrected: somebody else may be at that browser now. A ticket that is both is left alone.
create or replace function internal.keep_email(p_conversation bigint, p_email text)
returns jsonb
language plpgsql
as $$
declare
    v_email text := internal.checked_email(p_email);
    v_old text := (select email from data.conversation where id = p_conversation);
    v_tickets jsonb;
begin
    -- Each new address is mailed the replies so far, and anyone can name any address.
    if v_email is distinct from v_old
       and not internal.allow('addresses ' || p_conversation, 5, '1 hour') then
        raise sqlstate 'PT429' using message =
            'The address was changed too often. Try again in an hour.';
    end if;
    update data.conversation set email = v_email where id = p_conversation;
    with changed as (
        update data.ticket set email = v_email
         where live_conversation_id = p_conversation and channel = 'chat' and merged_into is null
           and case when email is null or email in (v_old, v_email)
                    then resolved_at is null or conversation_id = p_conversation
                    else resolved_at is null and conversation_id = p_conversation end
        returning id)
    select coalesce(jsonb_agg(id order by id), '[]') into v_tickets from changed;
    return jsonb_build_object('email', v_email, 'tickets', v_tickets);
end;
$$;
