-- What a customer does at the desk without the agent. The session is their only proof, and each
-- function answers with the state that the chat page shows.

-- What every open chat page polls, so it must stay cheap: one plan, which is kept. The mark changes
-- when the page has to fetch the state anew. Whether staff are online is not part of the mark, or a
-- colleague's arrival would make all pages fetch at once.
create or replace function customer.desk_mark(p_session uuid)
returns jsonb
language plpgsql stable security definer
set search_path = pg_catalog, pg_temp set plan_cache_mode = force_generic_plan
as $$
begin
    return jsonb_build_object('staff_online', internal.anyone_online(), 'mark', (
        select md5(row(
                   c.handed_off, c.solved_at,
                   (select id from data.message where conversation_id = c.id order by id desc limit 1),
                   array(select (id, status, rating, email is null) from internal.chat_tickets(c.id)
                          order by id),
                   (select (status, claimed_by, internal.queue_position(e)) from data.escalation e
                     where conversation_id = c.id and status in ('waiting', 'claimed')))::text)
          from data.conversation c where session_id = p_session));
end;
$$;

create or replace function customer.desk_state(p_session uuid)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
declare
    c data.conversation := (select x from data.conversation x where session_id = p_session);
begin
    return customer.desk_mark(p_session) || jsonb_build_object(
        'handed_off', coalesce(c.handed_off, false),
        'opens_at', internal.next_opening(),
        'solved', c.solved_at is not null,
        'last_message_id', (select id from data.message where conversation_id = c.id
                             order by id desc limit 1),
        'escalation', (select internal.escalation_for_customer(id) - 'notice'
                         from (select id from data.escalation where conversation_id = c.id
                                order by ended_at desc nulls first limit 1) latest),
        'tickets', array(select internal.ticket_for_customer(id) from internal.chat_tickets(c.id)
                          order by created_at desc limit 10),
        'attachments', array(select jsonb_build_object(
                                        'id', id, 'message_id', message_id, 'file_name', file_name,
                                        'url', format('api/attachments/%s/%s', p_session, id))
                               from data.attachment where conversation_id = c.id order by id),
        'ratings', (select coalesce(jsonb_object_agg(message_id, helpful), '{}')
                      from data.answer_rating where conversation_id = c.id));
end;
$$;

create or replace function internal.lock_session(p_session uuid)
returns bigint
language plpgsql
as $$
begin
    if not exists (select from data.conversation where session_id = p_session) then
        raise sqlstate 'PT404' using message = 'There is no such conversation.';
    end if;
    return internal.open_conversation(p_session);
end;
$$;

-- A rate limit for what a customer can do outside a turn. Zero means no limit.
create or replace function internal.limit_client(p_what text, p_client text, p_per_minute int)
returns void
language plpgsql
as $$
begin
    if p_per_minute > 0
       and not internal.allow(p_what || ':' || p_client, p_per_minute, interval '1 minute') then
        raise sqlstate 'PT429' using message = 'Too many requests. Try again in a minute.';
    end if;
end;
$$;

-- The "Talk to a person" button. Pressing it again changes nothing and posts nothing.
create or replace function customer.ask_for_person(
    p_session uuid, p_reason text, p_client text, p_per_minute int)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_conversation bigint;
    v_escalation jsonb;
begin
    perform internal.limit_client('handoff', p_client, p_per_minute);
    v_conversation := internal.open_conversation(p_session);
    v_escalation := internal.escalate(v_conversation, coalesce(
        nullif(btrim(p_reason), ''),
        (select left(content, 500) from data.message
          where conversation_id = v_conversation and role = 'user' order by id desc limit 1),
        'Asked to talk to a person.'));
    if v_escalation -> 'is_new' then
        perform internal.post_message(v_conversation, 'system', v_escalation ->> 'notice');
    end if;
    return customer.desk_state(p_session);
end;
$$;

create or replace function customer.leave_handoff(p_session uuid)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_conversation bigint := internal.lock_session(p_session);
begin
    perform internal.end_escalation(e, 'left') from data.escalation e
      where conversation_id = v_conversation and status in ('waiting', 'claimed');
    return customer.desk_state(p_session);
end;
$$;

create or replace function customer.save_contact(
    p_session uuid, p_email text, p_client text, p_per_minute int)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.limit_client('contact', p_client, p_per_minute);
    select internal.keep_email(internal.lock_session(p_session), p_email);
    select customer.desk_state(p_session);
$$;

-- Photos come from strangers, so there is a ceiling for each chat, each client and each day.
create or replace function customer.add_attachment(
    p_session uuid, p_file_name text, p_type text, p_base64 text, p_client text, p_per_minute int)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_name text := coalesce(nullif(left(btrim(p_file_name), 100), ''), 'photo');
    v_content bytea := decode(p_base64, 'base64');
    v_conversation bigint;
    v_message bigint;
begin
    v_conversation := internal.open_conversation(p_session);
    -- The same photo again is a second tap or a retry, unless staff have written in between.
    if exists (select from data.attachment a
                where conversation_id = v_conversation and content = v_content
                  and not exists (select from data.message where conversation_id = v_conversation
                                     and id > a.message_id and role = 'staff')) then
        return customer.desk_state(p_session);
    elsif (select count(*) from data.attachment where conversation_id = v_conversation) >= 10 then
        raise sqlstate 'PT409' using message = 'A conversation may hold at most 10 photos.';
    elsif p_per_minute > 0 and not internal.allow('photos:' || p_client, 30, interval '1 day')
          or not internal.allow('photos', 1000, interval '1 day') then
        raise sqlstate 'PT429' using message = 'Too many photos were sent today. Try tomorrow.';
    end if;

    v_message := internal.post_message(v_conversation, 'user', 'Photo: ' || v_name);
    insert into data.attachment (conversation_id, message_id, file_name, content_type, content)
    values (v_conversation, v_message, v_name, p_type, v_content);
    perform internal.pass_photo(m) from data.message m where id = v_message;
    return customer.desk_state(p_session);
end;
$$;

create or replace function internal.attachment(p_id bigint, p_conversation bigint)
returns bytea
language plpgsql stable
as $$
declare
    v_content bytea;
begin
    select content into v_content from data.attachment
     where id = p_id and conversation_id = p_conversation;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such attachment.';
    end if;
    return v_content;
end;
$$;

create or replace function customer.get_attachment(p_session uuid, p_id bigint)
returns bytea
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.attachment(p_id,
                               (select id from data.conversation where session_id = p_session));
$$;

create or replace function staff.get_attachment(p_session text, p_id bigint)
returns bytea
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_staff(p_session);
    select internal.attachment(p_id, (select conversation_id from data.attachment where id = p_id));
$$;

create or replace function customer.rate_answer(
    p_session uuid, p_message bigint, p_helpful boolean, p_comment text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_conversation bigint := internal.lock_session(p_session);
begin
    insert into data.answer_rating (message_id, conversation_id, helpful, comment)
    select id, conversation_id, p_helpful, nullif(btrim(p_comment), '') from data.message
     where id = p_message and conversation_id = v_conversation and role in ('assistant', 'staff')
        on conflict (message_id) do update
       set helpful = excluded.helpful, comment = excluded.comment;
    if not found then
        raise sqlstate 'PT404' using message = 'This conversation has no such answer.';
    elsif not p_helpful then
        perform internal.note_unhelpful(v_conversation, p_message);
    end if;
    return customer.desk_state(p_session);
end;
$$;

create or replace function customer.rate_ticket(
    p_session uuid, p_ticket text, p_score bigint, p_comment text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_conversation bigint := internal.lock_session(p_session);
    v_resolved boolean := (select resolved_at is not null from internal.chat_tickets(v_conversation)
                            where id = p_ticket);
begin
    if v_resolved is null then
        raise sqlstate 'PT404' using message = 'This conversation has no such ticket.';
    elsif p_score not between 1 and 5 then
        raise sqlstate 'PT400' using message = 'The score must be from 1 to 5.';
    elsif not v_resolved then
        raise sqlstate 'PT409' using message = 'A ticket can be rated once it is resolved.';
    end if;
    update data.ticket
       set rating = p_score, rating_comment = nullif(btrim(p_comment), ''), rated_at = now()
     where id = p_ticket;
    return customer.desk_state(p_session);
end;
$$;

-- "This solved it": what tells a confirmed resolution from a customer who just left.
create or replace function customer.confirm_solved(p_session uuid)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_conversation bigint := internal.lock_session(p_session);
begin
    update data.conversation set solved_at = now() where id = v_conversation and solved_at is null;
    return customer.desk_state(p_session);
end;
$$;
