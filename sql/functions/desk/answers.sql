-- What a customer writes in the chat after staff have spoken there.
--
-- Any message reopens a ticket that was waiting for one. A finished matter, which is a resolved
-- ticket or a decision on a request, is different: the message may be thanks, or about something
-- else. The agent's worker judges that before it answers. If it does not, staff get the message.

create or replace function internal.note_staff_word(
    p_conversation bigint, p_ticket text, p_message bigint)
returns void
language sql
as $$
    insert into data.staff_word as w (conversation_id, ticket_id, message_id)
    values (p_conversation, p_ticket, p_message)
        on conflict (conversation_id) do update
       set ticket_id = p_ticket, said_at = now(), has_moved_on = false,
           message_id = coalesce(p_message, case when w.ticket_id = p_ticket then w.message_id end);
$$;

-- In a live chat staff see each answer as it comes, so no staff_word is kept for it.
create or replace function internal.note_staff_message()
returns trigger
language plpgsql
as $$
begin
    if new.ticket_id is null
       and (select handed_off from data.conversation where id = new.conversation_id) then
        delete from data.staff_word where conversation_id = new.conversation_id;
    else
        perform internal.note_staff_word(new.conversation_id, new.ticket_id, new.id);
    end if;
    return null;
end;
$$;

create or replace trigger note_staff_word after insert on data.message
    for each row when (new.role = 'staff') execute function internal.note_staff_message();

create or replace function internal.note_resolution()
returns trigger
language plpgsql
as $$
begin
    perform internal.note_staff_word(chat, new.id, null) from internal.ticket_chats(new) chat;
    return null;
end;
$$;

create or replace trigger note_staff_word after update of status on data.ticket for each row
    when (old.resolved_at is null and new.resolved_at is not null and new.merged_into is null)
    execute function internal.note_resolution();

-- Acts on the customer's message that followed a staff_word; the conversation must be locked.
-- `p_verdict` is answer, thanks or other. Returns the ticket that an answer went to.
create or replace function internal.settle_heard(p_conversation bigint, p_verdict text)
returns text
language plpgsql
as $$
declare
    w data.staff_word := (select x from data.staff_word x where conversation_id = p_conversation);
    v_heard text := (select content from data.message where id = w.heard_id);
    v_ticket text := (select coalesce(merged_into, id) from data.ticket where id = w.ticket_id);
begin
    if w.heard_id is null then
        return null;
    elsif p_verdict in ('thanks', 'other') then
        update data.message set ticket_id = v_ticket where id = w.heard_id and p_verdict = 'thanks';
        update data.staff_word set heard_id = null, has_moved_on = has_moved_on or p_verdict = 'other'
         where conversation_id = p_conversation;
        return null;
    end if;

    delete from data.staff_word where conversation_id = p_conversation;
    if v_ticket is null then
        v_ticket := internal.open_ticket(p_conversation, concat_ws(E'\n\n', left(v_heard, 1500), (
            select 'In answer to: “' || left(content, 400) || '”'
              from data.message where id = w.message_id)));
    else
        perform internal.reopen_ticket(v_ticket, v_heard, w.heard_id);
    end if;
    perform internal.post_message(p_conversation, 'system', format(
        'Your message has gone to our team, on ticket %s.', v_ticket));
    return v_ticket;
end;
$$;

-- For the worker that judges the message; null if there is nothing to judge.
create or replace function internal.finished_matter(p_conversation bigint)
returns json
language plpgsql stable
as $$
begin
    return (
        select json_build_object(
                   'has_moved_on', w.has_moved_on, 'author', m.author, 'asks', m.content ~ '\?(\s|$)',
                   'texts', array_remove(array[left(t.issue, 300), left(m.content, 300)], null))
          from data.staff_word w
          left join data.ticket t on t.id = w.ticket_id
          left join data.message m on m.id = w.message_id
         where w.conversation_id = p_conversation and w.heard_id is not null);
end;
$$;

-- The same for a message that follows a colleague's in a live chat. If the customer then leaves,
-- thanks need no ticket.
create or replace function internal.live_matter(t data.turn)
returns json
language sql stable
as $$
    select json_build_object('author', m.author, 'asks', m.content ~ '\?(\s|$)')
      from data.escalation e,
           lateral (select * from data.message where conversation_id = e.conversation_id
                       and role = 'staff' order by id desc limit 1) m
     where e.conversation_id = t.conversation_id and e.status = 'claimed'
       and internal.first_unread_id(e) = t.question_id;
$$;

-- Returns {ticket}: the one that the message went to, if any.
create or replace function agent.settle_heard(p_turn bigint, p_verdict text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_conversation bigint := internal.lock_turn_conversation(p_turn);
begin
    update data.escalation e set settled_id = t.question_id
      from data.turn t
     where t.id = p_turn and e.conversation_id = v_conversation and e.status = 'claimed'
       and p_verdict = 'thanks' and internal.first_unread_id(e) = t.question_id;
    return jsonb_build_object('ticket', internal.settle_heard(v_conversation, p_verdict));
end;
$$;

-- Gives a message to the chat's unresolved tickets, or to the one of them that it names. Returns
-- the latest of those.
create or replace function internal.pass_to_tickets(m data.message)
returns text
language plpgsql
as $$
declare
    t record;
    v_latest text;
begin
    for t in
        select id, status, snoozed_until, strpos(upper(m.content), id) > 0 as is_named,
               bool_or(strpos(upper(m.content), id) > 0) over () as names_one
          from internal.chat_tickets(m.conversation_id) where resolved_at is null
         order by updated_at desc limit 5
    loop
        continue when t.names_one and not t.is_named;
        v_latest := coalesce(v_latest, t.id);
        if t.status = 'pending' or t.snoozed_until is not null then
            perform internal.reopen_ticket(t.id, m.content, m.id);
        else
            perform internal.add_ticket_words(t.id, m.content);
        end if;
    end loop;
    return v_latest;
end;
$$;

-- Shows a customer's new message to the chat's tickets, and notes that it may answer staff.
create or replace function internal.follow_chat(m data.message)
returns void
language plpgsql
as $$
begin
    if exists (select from internal.linked_tickets(m.conversation_id)) then
        perform internal.pass_to_tickets(m);
    end if;
    if exists (select from data.staff_word where conversation_id = m.conversation_id) then
        perform internal.settle_heard(m.conversation_id, 'answer'); -- an earlier one, never judged
        update data.staff_word w set heard_id = m.id
         where conversation_id = m.conversation_id
           and not exists (select from data.ticket where id = w.ticket_id and resolved_at is null)
           and not (select handed_off from data.conversation where id = w.conversation_id);
    end if;
end;
$$;

create or replace function timer.settle_unjudged_answers()
returns void
language sql
as $$
    select internal.settle_heard(id, 'answer')
      from (select c.id
              from data.staff_word w
              join data.conversation c on c.id = w.conversation_id
             where w.heard_id is not null and not coalesce(c.lease_until > now(), false)
               for no key update of c skip locked) unjudged;
    delete from data.staff_word where said_at < now() - interval '30 days' and heard_id is null;
$$;

create or replace function internal.photo_issue()
returns text
language sql immutable
as $$
    select 'The customer sent a photo.';
$$;

-- The agent cannot see a photo, so one always goes to a person.
create or replace function internal.pass_photo(m data.message)
returns void
language plpgsql
as $$
declare
    v_ticket text := internal.pass_to_tickets(m);
begin
    if (select handed_off from data.conversation where id = m.conversation_id) then
        return;
    elsif v_ticket is null then
        update data.staff_word set heard_id = m.id
         where conversation_id = m.conversation_id and not has_moved_on;
        if internal.settle_heard(m.conversation_id, 'answer') is not null then
            return;
        end if;
        v_ticket := internal.open_ticket(m.conversation_id, internal.photo_issue());
        perform internal.post_message(m.conversation_id, 'system', format(
            'The assistant cannot see photos, so yours has gone to our team as ticket %s. '
            'Please tell us what it shows.', v_ticket));
    else
        perform internal.post_message(m.conversation_id, 'system', format(
            'Your photo has gone to our team, on ticket %s.', v_ticket));
    end if;
end;
$$;
