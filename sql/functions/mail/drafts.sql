-- The agent's work on tickets. It answers a mail in a conversation of its own, where the ticket's
-- address counts as proven, since the reply can go nowhere else. That conversation is then deleted.

create or replace function internal.ticket_reasons()
returns text[]
language sql immutable
as $$
    select '{order_status,cancellation,address_change,return,damage,problem,complaint,'
           'product_question,policy_question,other}'::text[];
$$;

create or replace function internal.queue_triage()
returns trigger
language plpgsql
as $$
begin
    insert into data.draft (ticket_id) values (new.id);
    return null;
end;
$$;

create or replace trigger queue_triage after insert on data.ticket
    for each row when (new.channel <> 'staff' and new.created_at = now())
    execute function internal.queue_triage();

create or replace function internal.drop_rehearsal(p_claim uuid)
returns void
language plpgsql
as $$
declare
    v_conversation bigint := (select id from data.conversation where session_id = p_claim);
begin
    delete from data.message where conversation_id = v_conversation;
    delete from data.turn where conversation_id = v_conversation;
    delete from data.conversation where id = v_conversation;
end;
$$;

create or replace function internal.end_rehearsal()
returns trigger
language plpgsql
as $$
begin
    if new.claim is distinct from old.claim then
        perform internal.drop_rehearsal(old.claim);
    end if;
    return null;
end;
$$;

create or replace trigger end_rehearsal after update of claim or delete on data.draft
    for each row when (old.claim is not null) execute function internal.end_rehearsal();

-- If a draft for an earlier mail is being written, it will be discarded when it is finished.
create or replace function internal.queue_draft(p_ticket text, p_mail bigint)
returns void
language sql
as $$
    insert into data.draft (ticket_id, mail_id) values (p_ticket, p_mail)
        on conflict (ticket_id) do update
       set mail_id = p_mail, due_at = greatest(now(), draft.due_at), tries = 0, body = null,
           is_renewal = false, basis = null;
$$;

-- The facts that a draft was written from. If they have changed, it may no longer be true.
create or replace function internal.draft_basis(t data.ticket)
returns text
language sql stable
as $$
    select md5(concat(t.email, (select bit_xor(mark) from data.search_mark where shelf = 'texts'), array(
        select internal.order_progress(id) from data.customer_order
         where email = t.email order by id desc limit 10)));
$$;

-- Whether the mail is the ticket's own customer's, and the last word on it.
create or replace function internal.awaits_answer(t data.ticket, m data.received_mail)
returns boolean
language sql stable
as $$
    select coalesce(m.writer = t.email, false) and t.resolved_at is null
       and not exists (select from data.ticket_reply
                        where ticket_id = t.id and kind <> 'note' and id > coalesce(m.reply_id, 0));
$$;

-- The first word of a name that looks like a person's.
create or replace function internal.given_name(p_name text)
returns text
language sql immutable
as $$
    select substring(p_name from '^([[:upper:]][[:lower:]]+(?:-[[:alpha:]]+)?)(?: [^,@]*)?$')
     where p_name !~* '^(mrs?|ms|miss|dr|prof|the)\M';
$$;

-- Gives {claim, subject, text, name}, with `session` if a draft is wanted; or null for no work.
create or replace function jobs.claim_draft()
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    d data.draft;
    t data.ticket;
    m data.received_mail;
    v_wanted boolean;
begin
    -- A third failure is the last, so that one mail cannot keep the agent from the others.
    update data.draft
       set tries = tries + 1, claim = gen_random_uuid(),
           due_at = case when tries < 2 then now() + interval '3 minutes' end,
           basis = (select internal.draft_basis(x) from data.ticket x where id = ticket_id)
     where ticket_id = (select ticket_id from data.draft where due_at <= now()
                         order by due_at limit 1 for no key update skip locked)
    returning * into d;
    if not found then
        return null;
    end if;

    select * into t from data.ticket where id = d.ticket_id;
    select * into m from data.received_mail where id = d.mail_id;
    v_wanted := internal.awaits_answer(t, m);
    -- In a chat anyone can name any address, and would read the reply there.
    insert into data.conversation (session_id, proven_email, proven_until)
    select d.claim, case when t.channel <> 'chat' then t.email end,
           case when t.channel <> 'chat' then now() + interval '1 hour' end
     where v_wanted;
    return jsonb_build_object(
        'claim', d.claim, 'session', case when v_wanted then d.claim end,
        'subject', coalesce(internal.bare_subject(m.subject), ''),
        'text', coalesce((select body from data.ticket_reply where id = m.reply_id), m.body, t.issue),
        'name', internal.given_name(m.writer_name));
end;
$$;

-- Whether a draft may tell of its orders. It must go to the order's own address, with no copy to
-- someone who only named that address as Reply-To, and the order must not be late or stuck. In a
-- thread about something else, "any news?" is not a question about the order.
create or replace function internal.may_tell_of_orders(
    t data.ticket, m data.received_mail, p_draft jsonb)
returns boolean
language sql stable
as $$
    select coalesce(bool_and(coalesce(
               o.email = t.email and t.channel <> 'chat' and (m.is_direct or m.cc = '{}')
               and (m.reply_id is null or t.reason in ('order_status', 'product_question', 'policy_question'))
               and case when o.status in ('processing', 'partly_shipped', 'shipped', 'out_for_delivery')
                        then coalesce(o.eta >= current_date, not (p_draft -> 'is_chasing')::boolean
                                                             or o.placed_at > now() - interval '7 days')
                        else o.status not in ('on_hold', 'failed')
                             and not (p_draft -> 'is_chasing')::boolean end, false)), true)
      from jsonb_array_elements_text(p_draft -> 'orders') told (number)
      left join data.customer_order o on o.id = internal.find_order(told.number);
$$;

-- Sends the draft without staff. Only a ticket's first mail is answered so; later ones reach a
-- person.
create or replace function internal.answer_at_once(t data.ticket, m data.received_mail, p_draft jsonb)
returns void
language plpgsql
as $$
declare
    v_author constant text := 'Automatic answer';
    v_body text := concat_ws(E'\n\n', p_draft ->> 'text', p_draft ->> 'if_unattended');
begin
    if m.reply_id is not null or not m.is_direct or t.priority in ('high', 'urgent')
       or t.assignee_id is not null or p_draft -> 'sources' = '[]' or not p_draft ? 'if_unattended'
       or not (select sends_mail and t.reason = any (answered_reasons) from data.shop, data.mailbox)
       or not internal.may_mail_unattended(t)
       or exists (select from data.attachment where conversation_id = t.conversation_id) then
        return;
    end if;

    -- This answer replaces the confirmation, which was held back.
    delete from data.outbox where ticket_id = t.id and status = 'pending' and attempts = 0;
    insert into data.ticket_reply (ticket_id, kind, author, body, message_id)
    values (t.id, 'staff', v_author, v_body, internal.post_to_ticket(t, 'staff', v_body, v_author));
    update data.ticket set status = 'resolved', first_response_at = now(), tags = tags || '{automatic}'
     where id = t.id;
end;
$$;

-- Raises the priority of a mail that is urgent, or that asks to cancel or readdress an order which
-- has not shipped yet.
create or replace function internal.hurry_ticket(t data.ticket, p_reason text, p_priority text)
returns void
language plpgsql
as $$
declare
    v_unshipped boolean := p_reason in ('cancellation', 'address_change') and exists (
        select from data.customer_order
         where (id = t.order_id or t.order_id is null and email = t.email)
           and status in ('pending', 'on_hold', 'processing'));
    v_priority text := case when v_unshipped then 'urgent' else p_priority end;
begin
    update data.ticket set priority = v_priority
     where id = t.id and internal.response_hours(v_priority) < internal.response_hours(priority)
       and resolved_at is null
    returning * into t;
    if found and v_unshipped then
        perform internal.raise_alert(
            'request', format('A customer asks by mail to change an unshipped order (%s)', t.id),
            t.issue, '/staff#/inbox/' || t.id, p_ticket => t.id);
    elsif found and v_priority = 'urgent' then
        perform internal.mail_staff(t, 'Urgent', t.issue);
    end if;
end;
$$;

-- `p_draft` is what jobs/draft.h describes, or null.
create or replace function jobs.finish_draft(
    p_claim uuid, p_reason text, p_priority text, p_draft jsonb, p_tokens bigint)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    d data.draft := (select x from data.draft x where claim = p_claim);
    t data.ticket;
    m data.received_mail;
begin
    insert into data.token_spend as s (day, shard, tokens)
    select (now() at time zone time_zone)::date, 0, p_tokens from data.shop where p_tokens > 0
        on conflict (day, shard) do update set tokens = s.tokens + excluded.tokens;
    if d.ticket_id is null then
        -- If the mail was erased before the rehearsal began, that opened a conversation anew.
        perform internal.drop_rehearsal(p_claim);
        return;
    end if;

    t := internal.lock_ticket(d.ticket_id);
    update data.draft
       set claim = null, due_at = case when basis is null then now() end, body = null,
           written_at = now()
     where claim = p_claim
    returning * into d;
    if d.basis is null then -- Another mail has come meanwhile.
        return;
    end if;

    select * into m from data.received_mail where id = d.mail_id;
    update data.ticket
       set reason = case when p_reason = 'policy_question' and d.mail_id is null
                              and product_id is not null then 'product_question' else p_reason end
     where id = t.id and reason is null;
    if m.id is not null and not d.is_renewal then
        perform internal.hurry_ticket(t, p_reason, p_priority);
    end if;

    select * into t from data.ticket where id = t.id;
    if p_draft is not null and internal.awaits_answer(t, m)
       and internal.may_tell_of_orders(t, m, p_draft) then
        update data.draft set body = p_draft ->> 'text', sources = p_draft -> 'sources'
         where ticket_id = t.id;
        perform internal.answer_at_once(t, m, p_draft) where not d.is_renewal;
    end if;
    update data.outbox set due_at = now() where ticket_id = t.id and status = 'pending' and attempts = 0;
end;
$$;

-- The draft, while it still answers the last word. One that may be out of date is written anew:
-- after an hour for the sake of stock and prices, and at once, unshown, if an order has moved.
create or replace function internal.ticket_draft(t data.ticket)
returns jsonb
language plpgsql
as $$
declare
    d data.draft := (select x from data.draft x where ticket_id = t.id);
    v_holds boolean;
begin
    if d.body is null
       or not (select internal.awaits_answer(t, m) from data.received_mail m where id = d.mail_id) then
        return null;
    end if;

    v_holds := d.basis = internal.draft_basis(t);
    update data.draft
       set due_at = now(), tries = 0, is_renewal = true, body = case when v_holds then body end
     where ticket_id = t.id and due_at is null
       and (not v_holds or written_at < now() - interval '1 hour');
    return case when v_holds then jsonb_build_object('text', d.body, 'sources', d.sources) end;
end;
$$;

create or replace function internal.ticket_triage(t data.ticket)
returns jsonb
language sql
as $$
    select jsonb_build_object(
        'reason', t.reason, 'draft', internal.ticket_draft(t),
        'sender_orders', array(
            select jsonb_build_object('id', id, 'number', number, 'status', status, 'total', total,
                                      'currency', currency, 'placed_at', placed_at)
              from data.customer_order where email = t.email
             order by placed_at desc nulls last, id desc limit 5));
$$;
