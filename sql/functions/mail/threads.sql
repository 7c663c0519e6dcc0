-- A mail's place in a thread: what it answers, and what it only repeats.

create or replace function internal.thread_key(p_message_id text)
returns uuid
language sql immutable
as $$
    select substring(p_message_id from '([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})@')::uuid;
$$;

-- The row of the outbox that went out under this Message-ID. See jobs/mail.c for its form.
create or replace function internal.sent_as(p_message_id text)
returns bigint
language sql stable
as $$
    select coalesce(
        (select o.id from data.mail_thread t join data.outbox o using (ticket_id)
          where t.reply_key = internal.thread_key(p_message_id)
            and starts_with(p_message_id, left(o.key::text, 8)) limit 1),
        (select id from data.outbox where key = internal.thread_key(p_message_id)));
$$;

-- The ticket that a mail answers: by the key in one of our Message-IDs; or else, only for the
-- ticket's own address and those in copy, by an earlier mail or the reference in the subject.
create or replace function internal.mailed_ticket(m data.received_mail, p_references jsonb)
returns text
language sql stable
as $$
    with parent (id) as (select jsonb_array_elements_text(p_references))
    select coalesce(
        (select ticket_id from data.mail_thread
          where reply_key in (select internal.thread_key(id) from parent) limit 1),
        (select t.id from data.ticket t left join data.mail_thread h on h.ticket_id = t.id
          where t.id = any (substring(upper(m.subject) from 'TKT-[0-9A-Z]+') || array(
                    select ticket_id from data.received_mail
                     where message_id in (select id from parent)))
            and (t.email = m.writer or m.writer = any (h.cc))
          order by t.created_at desc limit 1));
$$;

-- A subject without the "Re:" and the reference that replies add to it.
create or replace function internal.bare_subject(p_subject text)
returns text
language sql immutable
as $$
    select btrim(regexp_replace(p_subject, '^((re|aw|sv|antw)\s*:\s*)+|\[?TKT-\w+\]?', '', 'gi'));
$$;

-- Drops the lines that are marked as quoted and do stand earlier in the thread.
create or replace function internal.without_known_quotes(p_ticket text, p_text text)
returns text
language sql stable
as $$
    with known (words) as materialized (
        select regexp_replace(string_agg(body, ' '), '\s+', ' ', 'g')
          from (select issue from data.ticket where id = p_ticket
                 union all
                (select body from data.ticket_reply where ticket_id = p_ticket and kind <> 'note'
                  order by id desc limit 10)) earlier (body))
    select btrim(string_agg(line, E'\n' order by n), E' \n')
      from known, string_to_table(p_text, E'\n') with ordinality lines (line, n)
     where line !~ '^>' or strpos(words, btrim(regexp_replace(line, '^[> ]+|\s+', ' ', 'g'))) = 0;
$$;
