-- Handing a chat to a person, and back. Every change is made under the conversation's row lock.

-- The agent is quiet exactly while an escalation is open.
create or replace function internal.keep_handed_off()
returns trigger
language plpgsql
as $$
begin
    update data.conversation c
       set handed_off = exists (select from data.escalation
                                 where conversation_id = c.id and status in ('waiting', 'claimed'))
     where id = coalesce(new.conversation_id, old.conversation_id);
    return null;
end;
$$;

create or replace trigger keep_handed_off after insert or delete or update of status
    on data.escalation for each row execute function internal.keep_handed_off();

-- In PL/pgSQL, which keeps its plan: every open chat page asks this.
create or replace function internal.anyone_online()
returns boolean
language plpgsql stable
as $$
begin
    return exists (select from data.staff_member where is_active and online_until > now());
end;
$$;

-- Estimates the wait from the median of recent waits per place in the queue. Null if there have been
-- fewer than five.
create or replace function internal.wait_minutes(p_position int)
returns int
language sql stable strict
as $$
    select greatest(1, ceil(percentile_cont(0.5) within group (order by seconds) * p_position / 60))
      from (select extract(epoch from claimed_at - queued_at) / queued_position as seconds
              from data.escalation
             where claimed_at > now() - interval '30 days' and queued_at is not null
             order by claimed_at desc limit 20) recent
    having count(*) >= 5;
$$;

create or replace function internal.queue_position(p_escalation data.escalation)
returns int
language sql stable
as $$
    select nullif(count(*), 0) from data.escalation
     where p_escalation.status = 'waiting' and status = 'waiting'
       and (queued_at, id) <= (p_escalation.queued_at, p_escalation.id);
$$;

-- What the customer may know, with the `notice` that says it. The button, the tool and the timer
-- all use these words.
create or replace function internal.escalation_for_customer(p_escalation text)
returns jsonb
language plpgsql stable
as $$
declare
    e data.escalation := (select x from data.escalation x where id = p_escalation);
    v_position int := internal.queue_position(e);
    v_wait int := internal.wait_minutes(v_position);
    v_ticket jsonb := internal.ticket_for_customer(e.ticket_id);
    v_notice text;
begin
    v_notice := case e.status
        when 'waiting' then concat(
            format('I have asked a person to join this chat (reference %s). ', e.id),
            format('You are number %s in the queue.', v_position),
            ' The wait is usually about ' || v_wait
                || case v_wait when 1 then ' minute.' else ' minutes.' end)
        when 'claimed' then
            format('%s has this chat (reference %s).', internal.staff_name(e.claimed_by), e.id)
        when 'ticketed' then concat(
            case when e.claimed_at is not null
                 then 'Our team will follow this up outside the live chat'
                 when e.queued_at is not null then 'Sorry, nobody was free to join this chat'
                 else 'Nobody from the team is online right now' end,
            format(', so your request %s is now %sticket %s.', e.id,
                   case when (v_ticket -> 'answered')::boolean then 'on ' end, e.ticket_id),
            ' We open again on ' || internal.shop_time(internal.next_opening()) || '.',
            case when not (v_ticket -> 'is_late')::boolean
                 then ' You can expect a reply by ' || (v_ticket ->> 'due') || '.' end,
            case when not (v_ticket -> 'has_email')::boolean
                 then ' The reply will appear here. What e-mail address should we also send it to?'
            end)
        end;
    return jsonb_build_object(
        'id', e.id, 'status', e.status, 'position', v_position, 'wait_minutes', v_wait,
        'staff_name', internal.staff_name(e.claimed_by), 'ticket_id', e.ticket_id,
        'notice', v_notice);
end;
$$;

-- Once a customer has asked for a person, the agent reads no more of their messages. This picks up an
-- e-mail address that they give in those.
create or replace function internal.keep_unread_address(
    p_conversation bigint, p_asked_at timestamptz)
returns void
language plpgsql
as $$
begin
    perform internal.keep_email(p_conversation, address)
      from (select address
              from data.message,
                   substring(content from internal.email_pattern()) address
             where conversation_id = p_conversation and role = 'user' and address is not null
               and id >= (select coalesce(max(id), 0) from data.message
                           where conversation_id = p_conversation and role = 'user'
                             and created_at <= p_asked_at)
             order by id desc limit 1) given
     where (select email is null from data.conversation where id = p_conversation);
end;
$$;

-- The conversation's unresolved ticket, put before staff again, or else a new one. A reason is often
-- no more than "I want a person", so a new issue also quotes what else the customer last wrote.
create or replace function internal.ticket_for_escalation(p_conversation bigint, p_reason text)
returns text
language plpgsql
as $$
declare
    t data.ticket;
begin
    select * into t from internal.chat_tickets(internal.lock_live_conversation(p_conversation))
     where resolved_at is null order by created_at desc limit 1;
    if t.status = 'pending' or t.snoozed_until is not null then
        perform internal.reopen_ticket(t.id, 'Asked to talk to a person.', null);
    end if;
    return coalesce(t.id, internal.open_ticket(p_conversation, concat_ws(E'\n\n', p_reason, (
        select string_agg('“' || left(content, 400) || '”', E'\n' order by id)
          from (select id, content from data.message
                 where conversation_id = p_conversation and role = 'user'
                   and not starts_with(content, p_reason)
                 order by id desc limit 3) latest))));
end;
$$;

create or replace function internal.last_message_id(p_conversation bigint)
returns bigint
language sql stable
as $$
    select coalesce(max(id), 0) from data.message where conversation_id = p_conversation;
$$;

-- Asks for a person in a locked conversation. A request that is still being dealt with is reused:
-- one that became a ticket goes back into the queue if somebody has come online since. `p_unread`
-- is the message that asked, if it says more than that.
create or replace function internal.escalate(
    p_conversation bigint, p_reason text, p_unread bigint default null)
returns jsonb
language plpgsql
as $$
declare
    v_online boolean := internal.anyone_online()
        and (select successor_id is null from data.conversation where id = p_conversation);
    v_place int := (select count(*) + 1 from data.escalation where status = 'waiting');
    v_settled bigint := coalesce(p_unread - 1, internal.last_message_id(p_conversation));
    v_changed boolean := true;
    e data.escalation;
begin
    perform internal.keep_unread_address(p_conversation, now());
    select x.* into e
      from data.escalation x left join data.ticket t on t.id = x.ticket_id
     where x.conversation_id = p_conversation
       and (x.status in ('waiting', 'claimed')
            or x.status = 'ticketed' and t.status in ('open', 'pending'))
     order by x.status = 'ticketed', x.created_at desc limit 1;

    if not found and v_online then
        insert into data.escalation (id, conversation_id, reason, queued_at, queued_position,
                                     settled_id)
        values (internal.new_reference('ESC-'), p_conversation, p_reason,
                clock_timestamp(), v_place, v_settled)
        returning * into e;
    elsif not found then
        insert into data.escalation (id, conversation_id, reason, status, ticket_id, ended_at)
        values (internal.new_reference('ESC-'), p_conversation, p_reason, 'ticketed',
                internal.ticket_for_escalation(p_conversation, p_reason), now())
        returning * into e;
    elsif e.status = 'ticketed' and v_online then
        update data.escalation
           set status = 'waiting', queued_at = clock_timestamp(), queued_position = v_place,
               claimed_by = null, claimed_at = null, ended_at = null, settled_id = v_settled
         where id = e.id;
    else
        v_changed := coalesce((select status = 'pending' or snoozed_until is not null
                                 from data.ticket where id = e.ticket_id and e.status = 'ticketed'),
                              false);
        perform internal.ticket_for_escalation(p_conversation, p_reason) where v_changed;
    end if;
    return internal.escalation_for_customer(e.id) || jsonb_build_object('is_new', v_changed);
end;
$$;

-- The turn's answer is the notice.
create or replace function agent.escalate(p_turn bigint, p_reason text, p_says_more boolean)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_escalation jsonb := internal.escalate(
        internal.lock_turn_conversation(p_turn), p_reason,
        (select question_id from data.turn where id = p_turn and p_says_more));
begin
    return v_escalation || jsonb_build_object(
        'has_email', internal.ticket_for_customer(v_escalation ->> 'ticket_id') -> 'has_email');
end;
$$;

-- The first thing that the customer has written for a person, and that nobody has answered.
create or replace function internal.first_unread_id(e data.escalation)
returns bigint
language sql stable
as $$
    select min(id) from data.message
     where conversation_id = e.conversation_id and role = 'user'
       and id > (select greatest(max(id), e.settled_id) from data.message
                  where conversation_id = e.conversation_id and role = 'staff');
$$;

-- If the customer leaves with a message unanswered, it becomes a ticket.
create or replace function internal.end_escalation(e data.escalation, p_status text)
returns void
language plpgsql
as $$
declare
    v_ticket text;
begin
    perform internal.keep_unread_address(e.conversation_id, e.created_at);
    if p_status = 'ticketed' or p_status = 'left' and internal.first_unread_id(e) is not null then
        v_ticket := internal.ticket_for_escalation(e.conversation_id, e.reason);
    end if;
    update data.escalation
       set status = p_status, ended_at = now(), ticket_id = coalesce(v_ticket, ticket_id)
     where id = e.id;
    perform internal.post_message(e.conversation_id, 'system', case p_status
        when 'ticketed' then internal.escalation_for_customer(e.id) ->> 'notice'
        when 'left' then concat('You left the chat with our team. ',
                                'What you wrote is on ticket ' || v_ticket || '. ',
                                'The assistant is answering again.')
        else 'The chat with our team has ended. The assistant is answering again.' end);
end;
$$;

-- After "New conversation", replies to tickets follow the customer, and nobody is left waiting.
create or replace function internal.follow_successor()
returns trigger
language plpgsql
as $$
begin
    update data.ticket set live_conversation_id = new.successor_id
     where live_conversation_id = new.id;
    with left_behind as (update data.ticket_visit set has_ended = true
                          where conversation_id = new.id and not has_ended returning ticket_id)
    insert into data.ticket_visit select new.successor_id, ticket_id from left_behind;
    perform internal.end_escalation(e, 'left') from data.escalation e
      where conversation_id = new.id and status in ('waiting', 'claimed');
    return null;
end;
$$;

create or replace trigger follow_successor after update of successor_id on data.conversation
    for each row when (new.successor_id is not null) execute function internal.follow_successor();

-- The chats of a colleague who is switched off go to the front of the queue or, with nobody else
-- online, become tickets.
create or replace function internal.release_chats()
returns trigger
language plpgsql
as $$
declare
    e data.escalation;
begin
    for e in
        select x.* from data.escalation x join data.conversation c on c.id = x.conversation_id
         where x.status = 'claimed' and x.claimed_by = new.id for no key update of c, x
    loop
        if internal.anyone_online() then
            update data.escalation
               set status = 'waiting', claimed_by = null, claimed_at = null, queued_position = 1,
                   queued_at = least(now(), (select min(queued_at) - interval '1 ms'
                                               from data.escalation where status = 'waiting'))
             where id = e.id;
            perform internal.post_message(e.conversation_id, 'system', format(
                '%s has left this chat. You are next in the queue.', new.name));
        else
            perform internal.end_escalation(e, 'ticketed');
        end if;
    end loop;
    return null;
end;
$$;

create or replace trigger release_chats after update of is_active on data.staff_member
    for each row when (old.is_active and not new.is_active) execute function internal.release_chats();

-- Ends waits that nobody answered, and chats that a colleague walked away from.
create or replace function timer.expire_escalations()
returns void
language plpgsql
as $$
declare
    e data.escalation;
begin
    for e in
        select x.*
          from data.escalation x
          join data.conversation c on c.id = x.conversation_id
          left join data.staff_member m on m.id = x.claimed_by
         where x.status in ('waiting', 'claimed') and case
               when x.status = 'claimed' and m.online_until > now()
                   then x.attended_at < now() - interval '1 hour'
               when x.status = 'claimed' then x.attended_at < now() - interval '10 minutes'
               else x.queued_at < now() - (select handoff_minutes * interval '1 minute'
                                             from data.shop) end
           for no key update of c, x skip locked
    loop
        perform internal.end_escalation(e, case
            when (select role from data.message where conversation_id = e.conversation_id
                   order by id desc limit 1) = 'staff' and e.status = 'claimed'
            then 'released' else 'ticketed' end);
    end loop;
end;
$$;
