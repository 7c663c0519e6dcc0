-- Mail that comes in: it opens or joins a ticket, or is set aside.

-- Returns the reply's id.
create or replace function internal.join_by_mail(p_ticket text, m data.received_mail, p_words text)
returns bigint
language plpgsql
as $$
declare
    v_subject text := nullif(internal.bare_subject(m.subject),
                             (select subject from data.mail_thread where ticket_id = p_ticket));
    v_reply data.ticket_reply;
begin
    v_reply.id := internal.customer_reply(p_ticket, coalesce(
        nullif(internal.without_known_quotes(p_ticket, p_words), ''), nullif(v_subject, ''),
        '(no text)'));
    if m.writer is distinct from (select email from data.ticket where id = p_ticket) then
        update data.ticket_reply set author = m.writer where id = v_reply.id returning * into v_reply;
        update data.message set author = m.writer
         where conversation_id in (select internal.ticket_chats(t) from data.ticket t
                                    where id = v_reply.ticket_id)
           and (created_at, content) = (v_reply.created_at, v_reply.body);
    end if;
    return v_reply.id;
end;
$$;

create or replace function internal.open_by_mail(m data.received_mail)
returns text
language plpgsql
as $$
declare
    v_subject text := coalesce(nullif(m.subject, ''), '(no subject)');
    v_conversation bigint;
begin
    insert into data.conversation (email) values (m.writer) returning id into v_conversation;
    perform internal.post_message(v_conversation, 'user', coalesce(nullif(m.body, ''), v_subject));
    return internal.open_ticket(
        v_conversation, left(concat_ws(E'\n\n', v_subject, nullif(m.body, '')), 2000),
        null, null, 'mail');
end;
$$;

-- Shows a file in a locked ticket's thread and chat. The console knows a photo by this wording.
create or replace function internal.attach_to_ticket(
    t data.ticket, p_role text, p_author text, p_name text, p_type text, p_content bytea,
    p_reply bigint default null)
returns void
language sql
as $$
    insert into data.attachment
        (conversation_id, message_id, file_name, content_type, content, reply_id)
    values (t.live_conversation_id,
            internal.post_to_ticket(
                t, p_role, case when p_type like 'image/%' then 'Photo: ' else 'File: ' end || p_name,
                p_author),
            p_name, p_type, p_content, p_reply);
$$;

-- Puts a stored mail on the ticket that it answers, or on a new one. Returns {ticket, outcome}.
create or replace function internal.file_mail(m data.received_mail, p_mail jsonb)
returns jsonb
language plpgsql
as $$
declare
    v_ticket text := internal.mailed_ticket(m, p_mail -> 'references');
    t data.ticket;
begin
    if v_ticket is null then
        v_ticket := internal.open_by_mail(m);
    else
        m.reply_id := internal.join_by_mail(v_ticket, m, p_mail ->> 'new_text');
        v_ticket := (select ticket_id from data.ticket_reply where id = m.reply_id);
    end if;
    t := internal.lock_ticket(v_ticket);

    perform internal.attach_to_ticket(t, 'user', nullif(m.writer, t.email), f.name, f.type,
                                      decode(f.base64, 'base64'))
       from jsonb_to_recordset(p_mail -> 'files') f (name text, type text, base64 text);
    -- Only the customer decides who is in copy, anew with each mail.
    insert into data.mail_thread as h (ticket_id, subject, last_received, cc)
    values (t.id, left(coalesce(nullif(internal.bare_subject(m.subject), ''), 'Your request'), 150),
            m.message_id, case when m.writer = t.email then m.cc else '{}' end)
        on conflict (ticket_id) do update
       set last_received = excluded.last_received,
           cc = case when m.writer = t.email then m.cc else h.cc end;
    update data.received_mail set ticket_id = t.id, reply_id = m.reply_id, automatic = null
     where id = m.id;
    perform internal.queue_draft(t.id, m.id);
    return jsonb_build_object(
        'ticket', t.id, 'outcome', case when m.reply_id is null then 'opened' else 'joined' end);
end;
$$;

-- `p_mail` is what intake/mail/letter.h describes. Returns {ticket, outcome}: opened, joined,
-- repeated for a mail that was seen before, or ignored for one that no person wrote.
create or replace function internal.receive_mail(p_mail jsonb)
returns jsonb
language plpgsql
as $$
declare
    v_ignored constant jsonb := '{"outcome": "ignored"}';
    v_bounced bigint := internal.sent_as(p_mail #>> '{bounce,id}');
    m data.received_mail;
begin
    if v_bounced is not null then
        perform internal.note_bounce(v_bounced, p_mail #>> '{bounce,cause}');
        return v_ignored;
    elsif internal.sent_as(p_mail ->> 'id') is not null then
        return v_ignored;
    end if;

    insert into data.received_mail (message_id, writer, writer_name, sender, cc, is_direct,
                                    automatic, subject, body, original, received_at)
    select id, "from", name, sender, cc, is_direct, automatic, subject, text,
           decode(original, 'base64'), now()
      from jsonb_to_record(p_mail) x (id text, "from" text, name text, sender text, cc text[],
                                      is_direct boolean, automatic text, subject text, text text,
                                      original text)
        on conflict (message_id) do nothing
    returning * into m;
    if not found then
        return coalesce((select jsonb_build_object('ticket', ticket_id, 'outcome', 'repeated')
                           from data.received_mail
                          where message_id = p_mail ->> 'id' and ticket_id is not null), v_ignored);
    end if;
    return case when m.automatic is null then internal.file_mail(m, p_mail) else v_ignored end;
end;
$$;

-- All that the login of `shopdesk mail-in` may do.
create or replace function mail_in.receive_mail(p_mail jsonb)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.receive_mail(p_mail);
$$;
