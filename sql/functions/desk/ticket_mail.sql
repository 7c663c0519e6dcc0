-- The mail and webhooks about tickets and hand-offs.

-- Mails the ticket's customer, in its thread, with the private link back to the chat. A reply
-- also carries its files, and goes to those in copy.
create or replace function internal.mail_customer(
    t data.ticket, p_body text, r data.ticket_reply default null)
returns void
language plpgsql
as $$
declare
    v_thread data.mail_thread;
    v_is_first boolean;
    v_subject text;
begin
    insert into data.mail_thread (ticket_id, subject)
    select t.id, 'Your request to ' || name from data.shop
    on conflict do nothing;
    v_is_first := found or t.channel = 'staff' and t.created_at = now();
    select * into v_thread from data.mail_thread where ticket_id = t.id;
    v_subject := format('%s%s [%s]', case when not v_is_first then 'Re: ' end, v_thread.subject, t.id);

    perform internal.queue_mail(
        t.email, v_subject,
        p_body || E'\n\nReply to this mail, or go on in the chat. This link is yours alone:',
        t.id, '/#resume=' || v_thread.link_key, r.id);
    -- A reply that is sent again to a corrected address is not copied a second time.
    perform internal.mail_copies(r, v_subject, p_body) where r.created_at = now();
end;
$$;

-- Those in copy get a mail each, without the customer's private link, so that one bad address
-- holds up no other. An answer that the agent sent by itself is copied to nobody.
create or replace function internal.mail_copies(r data.ticket_reply, p_subject text, p_body text)
returns void
language sql
as $$
    select internal.queue_mail(address, p_subject, p_body, r.ticket_id, p_reply => r.id)
      from data.mail_thread, unnest(cc) address
     where ticket_id = r.ticket_id and r.staff_id is not null
       and not exists (select from data.outbox where reply_id = r.id and recipient = address);
$$;

create or replace function internal.mail_staff(t data.ticket, p_news text, p_text text)
returns void
language sql
as $$
    select internal.raise_alert(
        case when p_news = 'Overdue' then 'overdue' when t.priority = 'urgent' then 'urgent'
             else 'ticket' end,
        format('%s: %s (%s)', p_news, t.id, t.priority), p_text, '/staff#/inbox/' || t.id,
        p_ticket => t.id);
$$;

create or replace function internal.mail_reply(t data.ticket, r data.ticket_reply)
returns void
language sql
as $$
    select internal.mail_customer(t, format(E'%s\n\n%s, %s', r.body, r.author, name), r)
      from data.shop;
$$;

-- An address that has opened more than three tickets by mail since a colleague last replied gets no
-- more automatic mail. That ends a loop with any auto-responder, however slow.
create or replace function internal.may_mail_unattended(t data.ticket)
returns boolean
language sql stable
as $$
    with theirs as (select id, created_at, channel from data.ticket
                     where email = t.email and created_at > now() - interval '30 days')
    select count(*) <= 3 from theirs
     where channel = 'mail' and created_at <= t.created_at and created_at > (
           select coalesce(max(r.created_at), '-infinity')
             from theirs join data.ticket_reply r on r.ticket_id = theirs.id
            where r.kind = 'staff' and r.staff_id is not null);
$$;

-- Confirms a ticket by mail. Anyone can name any address, so the mail quotes nothing of the
-- customer's and is rate-limited. The limit also ends a loop with an unmarked auto-responder.
create or replace function internal.confirm_ticket(t data.ticket)
returns void
language plpgsql
as $$
begin
    if (select sends_mail from data.shop) and (t.channel <> 'mail' or internal.may_mail_unattended(t))
       and internal.allow('confirm ' || t.email, 3, '1 hour') then
        perform internal.mail_customer(t, format(
            'We have your request, and its reference is %s. You can expect a reply by %s.',
            t.id, internal.shop_time(t.due_at)));
        -- Held back, since an automatic answer may replace it.
        update data.outbox set due_at = now() + interval '2 minutes'
          from data.mailbox
         where ticket_id = t.id and t.channel = 'mail' and t.created_at = now()
           and answered_reasons <> '{}';
    end if;
end;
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
        perform internal.mail_staff(new, 'New ticket', new.issue) where new.channel <> 'staff';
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
        perform internal.mail_reply(v_ticket, new);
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
