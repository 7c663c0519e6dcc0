-- Tickets and hand-offs as the outside hears of them, and mail that comes back.

-- Mails the ticket's customer, in its thread, with the private link back to the chat.
create or replace function internal.mail_customer(t data.ticket, p_body text)
returns void
language plpgsql
as $$
declare
    v_thread data.mail_thread;
    v_is_first boolean;
begin
    insert into data.mail_thread (ticket_id, subject)
    select t.id, 'Your request to ' || name from data.shop
    on conflict do nothing;
    v_is_first := found;
    select * into v_thread from data.mail_thread where ticket_id = t.id;

    perform internal.queue_mail(
        t.email, format('%s%s [%s]', case when not v_is_first then 'Re: ' end, v_thread.subject, t.id),
        p_body || E'\n\nReply to this mail, or go on in the chat. This link is yours alone:',
        t.id, '/#resume=' || v_thread.link_key);
end;
$$;

-- Anyone can name any address, so this repeats none of their words and is capped. The cap also
-- ends a loop with an auto-responder that does not say that it is one.
create or replace function internal.confirm_ticket(t data.ticket)
returns void
language plpgsql
as $$
begin
    if (select sends_mail from data.shop) and internal.allow('confirm ' || t.email, 3, '1 hour') then
        perform internal.mail_customer(t, format(
            'We have your request, and its reference is %s. You can expect a reply by %s.',
            t.id, internal.shop_time(t.due_at)));
    end if;
end;
$$;

-- Mails the assignee or, if none can be mailed, everyone; but not who is at the console anyway.
create or replace function internal.mail_staff(t data.ticket, p_news text, p_text text)
returns void
language sql
as $$
    select internal.queue_mail(
               m.email, format('%s: %s (%s)', p_news, t.id, t.priority),
               left(p_text, 2000) || E'\n\nAnswer in the console, not by mail:',
               null, '/staff#/inbox/' || t.id)
      from data.staff_member m, data.shop
     where shop.sends_mail and m.is_active and m.email is not null
       and m.id = coalesce((select id from data.staff_member
                             where id = t.assignee_id and is_active and email is not null), m.id)
       and (t.overdue_at is not null or coalesce(m.online_until < now(), true));
$$;

create or replace function internal.ticket_payload(t data.ticket)
returns jsonb
language sql stable
as $$
    select jsonb_build_object(
        'id', t.id, 'issue', t.issue, 'priority', t.priority, 'status', t.status,
        'channel', t.channel, 'email', t.email, 'created_at', t.created_at, 'due_at', t.due_at);
$$;

create or replace function internal.announce_ticket()
returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    if tg_op = 'INSERT' then
        perform internal.enqueue('ticket.created', internal.ticket_payload(new));
        perform internal.mail_staff(new, 'New ticket', new.issue);
    elsif (new.status, new.priority) <> (old.status, old.priority) then
        perform internal.enqueue(
            case when new.resolved_at is not null and old.resolved_at is null
                 then 'ticket.resolved' else 'ticket.updated' end, internal.ticket_payload(new));
    elsif new.overdue_at is not null and old.overdue_at is null then
        perform internal.enqueue('ticket.overdue', internal.ticket_payload(new));
        perform internal.mail_staff(new, 'Overdue', new.issue);
    end if;

    if new.email is distinct from old.email and new.email is not null
       and new.first_response_at is null and new.resolved_at is null then
        perform internal.confirm_ticket(new);
    end if;
    return null;
end;
$$;

-- At commit, when whatever opened the ticket has also named its thread.
drop trigger if exists announce on data.ticket;
create constraint trigger announce after insert or update of status, priority, overdue_at, email
    on data.ticket initially deferred for each row execute function internal.announce_ticket();

create or replace function internal.announce_reply()
returns trigger
language plpgsql
as $$
declare
    v_ticket data.ticket := (select t from data.ticket t where id = new.ticket_id);
begin
    perform internal.enqueue('ticket.replied', internal.ticket_payload(v_ticket)
        || jsonb_build_object('reply', jsonb_build_object('from', new.kind, 'message', new.body)));
    if new.kind = 'customer' then
        perform internal.mail_staff(v_ticket, 'Customer replied', new.body);
    elsif v_ticket.email is not null then
        perform internal.mail_customer(v_ticket, format(
            E'%s\n\n%s, %s', new.body, new.author, (select name from data.shop)));
    end if;
    return null;
end;
$$;

create or replace trigger announce after insert on data.ticket_reply
    for each row when (new.kind <> 'note') execute function internal.announce_reply();

create or replace function internal.announce_escalation()
returns trigger
language plpgsql
as $$
begin
    if new.status is distinct from old.status then
        perform internal.enqueue(
            'escalation.' || case when tg_op = 'INSERT' then 'created' else new.status end,
            jsonb_build_object('id', new.id, 'reason', new.reason, 'status', new.status,
                               'ticket_id', new.ticket_id, 'created_at', new.created_at));
    end if;
    return null;
end;
$$;

create or replace trigger announce after insert or update of status on data.escalation
    for each row execute function internal.announce_escalation();

-- Trades the key of a mailed link for the conversation's secret, until 30 days past resolution.
create or replace function customer.resume(p_key uuid)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_session uuid;
begin
    select c.session_id into v_session
      from data.mail_thread m
      join data.ticket t on t.id = m.ticket_id
      join data.conversation c on c.id = t.live_conversation_id
     where m.link_key = p_key and coalesce(t.resolved_at > now() - interval '30 days', true);
    if not found then
        raise sqlstate 'PT404' using message = 'This link has expired. Reply to the mail instead.';
    end if;
    return jsonb_build_object('session_id', v_session);
end;
$$;

create or replace function internal.thread_key(p_message_id text)
returns uuid
language sql immutable
as $$
    select substring(p_message_id from '([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})@')::uuid;
$$;

-- The ticket that a mail answers: by the key in one of our Message-IDs, or else, only for the
-- ticket's own address, by an earlier mail of theirs or the reference in the subject.
create or replace function internal.mailed_ticket(p_mail jsonb)
returns text
language sql stable
as $$
    with parent (id) as (select jsonb_array_elements_text(p_mail -> 'references'))
    select coalesce(
        (select ticket_id from data.mail_thread
          where reply_key in (select internal.thread_key(id) from parent) limit 1),
        (select id from data.ticket
          where email = p_mail ->> 'from'
            and (id = substring(upper(p_mail ->> 'subject') from 'TKT-[0-9A-Z]+')
                 or id in (select ticket_id from data.received_mail
                            where message_id in (select id from parent)))
          limit 1));
$$;

-- `p_mail` is what intake/mail/letter.h describes.
-- Returns {ticket, outcome}: opened, joined, or repeated for a mail that was seen before.
create or replace function admin.receive_mail(p_mail jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_subject text := coalesce(nullif(trim(p_mail ->> 'subject'), ''), '(no subject)');
    v_outcome text := 'joined';
    v_conversation bigint;
    v_ticket text;
begin
    perform pg_advisory_xact_lock(hashtext('shopdesk mail'), hashtext(p_mail ->> 'id'));
    select ticket_id into v_ticket from data.received_mail where message_id = p_mail ->> 'id';
    if found then
        return jsonb_build_object('ticket', v_ticket, 'outcome', 'repeated');
    end if;

    v_ticket := internal.mailed_ticket(p_mail);
    if v_ticket is not null then
        perform internal.customer_reply(
            v_ticket, coalesce(nullif(p_mail ->> 'new_text', ''), '(no text)'));
    else
        v_outcome := 'opened';
        insert into data.conversation (email) values (p_mail ->> 'from')
        returning id into v_conversation;
        perform internal.post_message(
            v_conversation, 'user', coalesce(nullif(p_mail ->> 'text', ''), v_subject));
        v_ticket := internal.open_ticket(
            v_conversation, left(concat_ws(E'\n\n', v_subject, nullif(p_mail ->> 'text', '')), 2000),
            null, null, 'mail');
    end if;

    insert into data.attachment (conversation_id, message_id, file_name, content_type, content)
    select t.live_conversation_id,
           internal.post_message(t.live_conversation_id, 'user', 'Photo: ' || left(p.name, 100)),
           left(p.name, 100), lower(p.type), decode(p.base64, 'base64')
      from data.ticket t, jsonb_to_recordset(p_mail -> 'photos') p (name text, type text, base64 text)
     where t.id = v_ticket;

    insert into data.mail_thread (ticket_id, subject, last_received)
    values (v_ticket, left(regexp_replace(v_subject, '^(re:\s*)+', '', 'i'), 150), p_mail ->> 'id')
    on conflict (ticket_id) do update set last_received = excluded.last_received;
    insert into data.received_mail values (p_mail ->> 'id', v_ticket);
    return jsonb_build_object('ticket', v_ticket, 'outcome', v_outcome);
end;
$$;

-- A relay takes any mail, and reports an unknown address later. See jobs/mail.c for the id.
create or replace function admin.note_bounce(p_message_id text, p_cause text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.outbox o
       set last_error = format('It came back: “%s”.', btrim(regexp_replace(p_cause, '\s+', ' ', 'g')))
      from data.mail_thread t
     where t.reply_key = internal.thread_key(p_message_id) and o.ticket_id = t.ticket_id
       and starts_with(p_message_id, left(o.key::text, 8));
$$;
