-- Mail that comes in: which ticket it belongs to, and what is kept of it.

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
