-- Erasure blanks words and keeps rows, so every count and time in the reports stays as it was.
-- Each internal.erase_NAME of a data.person is one part of it. Retention runs them too, with no
-- address, orders or pattern.

create or replace function internal.erase_tickets(p data.person)
returns void
language sql
as $$
    -- Somebody else's chat may hold copies of the thread: one in the same browser, or one that was
    -- opened from a mistyped address.
    update data.message set content = '[erased]'
     where ticket_id = any (p.tickets)
       and conversation_id = any (array(select internal.chats_ever(t) from data.ticket t
                                         where id = any (p.tickets)
                                            or merged_into = any (p.tickets)));
    update data.ticket set issue = '[erased]', email = null, rating_comment = null
     where id = any (p.tickets);
    update data.ticket_reply set body = '[erased]', author = case when kind <> 'customer' then author end
     where ticket_id = any (p.tickets);
    update data.ticket_words set words = internal.search_words(ticket_id)
     where ticket_id = any (p.tickets);
    delete from data.mail_thread where ticket_id = any (p.tickets);
    delete from data.received_mail where ticket_id = any (p.tickets);
$$;

create or replace function internal.erase_conversations(p data.person)
returns void
language sql
as $$
    update data.conversation
       set session_id = default, email = null, proven_email = null, proven_until = null,
           signed_email = null, lease_turn_id = null, erased_at = now()
     where id = any (p.conversations);
    update data.message set content = '[erased]' where conversation_id = any (p.conversations);
    update data.turn set state = null where id = any (p.turns) and state is not null;
    update data.tool_call
       set thought = null, input = '{}', output = '[erased]', result = internal.erased_result(result)
     where turn_id = any (p.turns);
    update data.fact_catch set text = '[erased]' where turn_id = any (p.turns);
    update data.answer_rating set comment = null where conversation_id = any (p.conversations);
    update data.escalation
       set reason = '[erased]', ended_at = coalesce(ended_at, now()),
           status = case when status in ('waiting', 'claimed') then 'left' else status end
     where conversation_id = any (p.conversations);

    delete from data.unanswered_question where turn_id = any (p.turns) or question ~* p.pattern;
    delete from data.attachment where conversation_id = any (p.conversations);
    delete from data.stock_alert where conversation_id = any (p.conversations);
    delete from data.staff_word where conversation_id = any (p.conversations);
    delete from data.challenge where conversation_id = any (p.conversations) or email = p.email;
    delete from data.allowance where key ~* internal.address_pattern(p.email);
$$;

create or replace function internal.erase_requests(p data.person)
returns void
language sql
as $$
    update data.proposal
       set input = '[erased]', proposed_by = '[erased]', note = null,
           detail = detail - '{address,reason}'::text[]
     where id in (select proposal_id from data.order_request
                   where conversation_id = any (p.conversations));
    delete from data.order_request where conversation_id = any (p.conversations);
    update data.proposal
       set input = internal.scrub(input, p.pattern), note = internal.scrub(note, p.pattern),
           proposed_by = internal.scrub(proposed_by, p.pattern),
           detail = internal.scrub(detail, p.pattern)
     where p.pattern is not null and kind = 'order_change'
       and concat_ws(' ', input, note, proposed_by, detail) ~* p.pattern;
$$;

-- For an erasure: mail from or about them that is on no ticket of theirs, and their place in copy.
-- What is on their tickets goes with those.
create or replace function internal.erase_mail(p data.person)
returns void
language sql
as $$
    delete from data.received_mail
     where p.email is not null
       and (p.email in (writer, sender) or p.email = any (cc)
            or concat_ws(' ', subject, body) ~* case
                   when ticket_id = any ((select (internal.namesakes(p)).tickets)::text[])
                   then internal.address_pattern(p.email) else p.pattern end);
    update data.mail_thread set cc = array_remove(cc, p.email) where p.email = any (cc);
    delete from data.reply_file where ticket_id = any (p.tickets);
$$;

-- Mail to staff and webhooks quote tickets and hand-offs too.
create or replace function internal.erase_outbox(p data.person)
returns void
language sql
as $$
    delete from data.outbox
     where ticket_id = any (p.tickets) or lower(recipient) = p.email
        or strpos(lower(body), p.email) > 0
        or body <> '' and substring(subject || ' ' || body from '(?:TKT|ESC)-\w+') = any (
               p.tickets || array(select id::text from data.escalation
                                   where conversation_id = any (p.conversations)));
$$;

create or replace function internal.erase_orders(p data.person)
returns void
language sql
as $$
    update data.customer_order set is_erased = true, email = null where id = any (p.orders);
    delete from data.shipment where order_id = any (p.orders);
$$;

create or replace function internal.erase(p data.person)
returns void
language plpgsql
as $$
declare
    v_name text;
begin
    for v_name in select internal.privacy_parts('erase') loop
        execute format('select internal.%I($1)', 'erase_' || v_name) using p;
    end loop;
end;
$$;

-- Whether the address was erased after that date, so that the record must not be stored. With no
-- date, any erasure counts.
create or replace function internal.was_erased(p_email text, p_at timestamptz)
returns boolean
language plpgsql stable
as $$
begin
    if not exists (select from data.erased_address) then
        return false;
    end if;
    return exists (select from data.erased_address
                    where hash = internal.address_hash(p_email) and coalesce(p_at <= erased_at, true));
end;
$$;

-- No import, webhook or sync restores an erased customer's details. Later orders are stored as usual.
create or replace function internal.keep_order_erased()
returns trigger
language plpgsql
as $$
begin
    new.is_erased := true;
    new.email := null;
    new.customer_name := null;
    new.shipping_address := null;
    return new;
end;
$$;

create or replace trigger keep_erased before insert or update on data.customer_order for each row
    when (new.is_erased or internal.was_erased(new.email, new.placed_at))
    execute function internal.keep_order_erased();

create or replace function internal.keep_shipment_erased()
returns trigger
language plpgsql
as $$
begin
    return case when not exists (select from data.customer_order
                                  where id = new.order_id and is_erased) then new end;
end;
$$;

create or replace trigger keep_erased before insert on data.shipment
    for each row execute function internal.keep_shipment_erased();

-- The audit log records that it was done, and not to whom.
create or replace function staff.erase_customer(p_session text, p_email text, p_also jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    f record := internal.find_person(internal.checked_email(p_email), p_also);
    p data.person := f.person;
    v_namesakes data.person := internal.namesakes(p);
    v_hers_alone text := concat_ws('|', internal.address_pattern(p.email),
                                   internal.phone_pattern(p.conversations, p.orders));
    v_findings jsonb := internal.findings(p, f.doubts);
begin
    perform internal.erase(p);
    perform internal.scrub_mentions(p, v_namesakes, v_hers_alone);
    insert into data.erased_address (hash, doubts)
    values (internal.address_hash(p.email), array(select d ->> 'id' from jsonb_array_elements(f.doubts) d))
        on conflict (hash) do update set erased_at = now(), doubts = excluded.doubts;
    perform internal.audit(v_owner, 'customer.erased', v_findings - '{doubtful,found,message}'::text[]);
    return v_findings;
end;
$$;
