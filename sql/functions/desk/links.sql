-- The private link at the end of a ticket's mail, and what happens when the address changes.
--
-- The address of a ticket is only somebody's claim, and may be mistyped. So the link never opens
-- the chat that the ticket came from, which may show orders and hold proof.

-- Ends the conversations that a ticket's link opened, except the latest `p_keep`, by replacing their
-- session ids.
create or replace function internal.end_visits(p_ticket text, p_keep int)
returns void
language sql
as $$
    with ended as (
        update data.ticket_visit set has_ended = true
         where conversation_id in (select conversation_id from data.ticket_visit
                                    where ticket_id = p_ticket and not has_ended
                                    order by conversation_id desc offset p_keep)
        returning conversation_id)
    update data.conversation set session_id = default
     where id in (select conversation_id from ended);
$$;

-- A new conversation that holds a copy of a locked ticket's thread.
create or replace function internal.begin_visit(t data.ticket)
returns uuid
language plpgsql
as $$
declare
    c data.conversation;
begin
    perform internal.end_visits(t.id, 9);
    insert into data.conversation (email) values (t.email) returning * into c;
    insert into data.ticket_visit values (c.id, t.id);
    insert into data.message (conversation_id, ticket_id, role, author, content, token_count,
                              created_at)
    select c.id, t.id, role, author, body, internal.estimate_tokens(body), created_at
      from (select 0 as id, 'system' as role, null as author, created_at,
                   -- What a colleague wrote as the issue may be meant for the team.
                   'Ticket ' || t.id || case when channel = 'staff' then '' else ': ' || issue end
                       as body
              from data.ticket where id = t.id
             union all
            select r.id, case kind when 'staff' then 'staff' else 'user' end,
                   case kind when 'staff' then author end, r.created_at, body
              from data.ticket k join data.ticket_reply r on r.ticket_id = k.id
             where t.id in (k.id, k.merged_into) and kind <> 'note') thread
     order by thread.id;
    perform internal.note_staff_word(c.id, t.id, null);
    return c.session_id;
end;
$$;

-- Gives a conversation that shows the ticket of a mailed link, until 30 days after it is resolved.
-- Each use makes a new one, so that one user's proof of an order does not pass to the next. A browser
-- whose conversation, `p_session`, already shows the ticket keeps that one.
create or replace function customer.resume(p_key uuid, p_session uuid)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    t data.ticket;
begin
    select k.* into t
      from data.mail_thread m join data.ticket x on x.id = m.ticket_id,
           internal.lock_ticket(coalesce(x.merged_into, x.id)) k
     where m.link_key = p_key;
    -- The address may have changed while this waited for the lock.
    if not exists (select from data.mail_thread where link_key = p_key)
       or t.resolved_at < now() - interval '30 days' then
        raise sqlstate 'PT404' using message = 'This link has expired. Reply to the mail instead.';
    elsif exists (select from data.conversation c, internal.chat_tickets(c.id) k
                   where c.session_id = p_session and k.id = t.id) then
        return jsonb_build_object('session_id', p_session);
    elsif not internal.allow('visits ' || t.id, 30, '1 hour') then
        raise sqlstate 'PT429' using message = 'This link was opened too often. Try again in an hour.';
    end if;
    return jsonb_build_object('session_id', internal.begin_visit(t));
end;
$$;

-- Whoever has the old address loses the link, the mail thread and what was still to be sent. The
-- new address gets the replies so far, and the chat forgets the old one, or its next ticket would
-- go there.
create or replace function internal.follow_address()
returns trigger
language plpgsql
as $$
begin
    if old.email is not null then
        update data.mail_thread set link_key = default, reply_key = default, last_received = null
         where ticket_id = new.id;
        perform internal.end_visits(new.id, 0);
        update data.conversation set email = new.email
         where id in (new.conversation_id, new.live_conversation_id) and email = old.email;
        delete from data.outbox
         where ticket_id = new.id and lower(recipient) = old.email and status <> 'sent';
    end if;
    update data.ticket set email = new.email where merged_into = new.id;
    perform internal.mail_reply(new, r)
       from (select r from data.ticket_reply r
              where ticket_id = new.id and kind = 'staff' and new.email is not null
              order by id desc limit 20) latest
      order by (r).id;
    return null;
end;
$$;

create or replace trigger follow_address after update of email on data.ticket for each row
    when (old.email is distinct from new.email) execute function internal.follow_address();
