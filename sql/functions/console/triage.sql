-- Starting a ticket, merging two, and changing many at once.

-- With a message, the customer is written to. Without one, as after a phone call, the ticket
-- waits for staff like any other.
create or replace function staff.start_ticket(p_session text, p_form jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    v_form jsonb := internal.form_values(p_form);
    v_email text := internal.checked_email(v_form ->> 'email');
    v_issue text := v_form ->> 'issue';
    v_message text := v_form ->> 'message';
    v_order bigint := coalesce(internal.find_order(v_form ->> 'order'),
                               internal.mentioned_order(v_issue));
    v_conversation bigint;
    t data.ticket;
begin
    perform internal.require_one_of('priority', v_form ->> 'priority',
                                    'low', 'medium', 'high', 'urgent');
    if v_form ->> 'order' is not null and internal.find_order(v_form ->> 'order') is null then
        raise sqlstate 'PT400' using message = format('There is no order %s.', v_form ->> 'order');
    end if;
    v_email := coalesce(v_email, (select email from data.customer_order
                                   where id = v_order and v_form ->> 'order' is not null));
    if v_message is not null and v_email is null then
        raise sqlstate 'PT400' using message = 'A message needs an e-mail address to go to.';
    end if;

    insert into data.conversation (email) values (v_email) returning id into v_conversation;
    insert into data.ticket (conversation_id, issue, priority, channel, email, order_id, product_id,
                             first_response_at)
    values (v_conversation, v_issue, coalesce(v_form ->> 'priority', 'medium'), 'staff', v_email,
            v_order, internal.mentioned_product(v_issue, v_order),
            case when v_message is not null then now() end)
    returning * into t;
    perform internal.take_ticket(t.id, v_staff);
    if v_message is not null then
        insert into data.mail_thread (ticket_id, subject) values (t.id, left(v_issue, 150));
        perform internal.staff_reply(v_staff, t, v_message, null);
    end if;
    return staff.get_ticket(p_session, t.id);
end;
$$;

-- Closes a ticket, and carries it on in another, which takes the more pressing state of the two.
-- Nothing is moved, so reopening the closed one parts them again.
create or replace function staff.merge_tickets(p_session text, p_ticket text, p_into text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    s data.ticket;
    t data.ticket;
begin
    p_into := upper(btrim(p_into));
    perform internal.lock_ticket(id) from unnest(array[p_ticket, p_into]) id order by id;
    select * into s from data.ticket where id = p_ticket;
    select * into t from data.ticket where id = p_into;
    if s.merged_into = t.id then
        return staff.get_ticket(p_session, t.id);
    elsif s.id = t.id then
        raise sqlstate 'PT400' using message = 'A ticket cannot be merged into itself.';
    elsif s.email <> t.email then
        raise sqlstate 'PT409' using message = format(
            '%s is from %s and %s is from %s, and each would be shown the other''s replies. If they '
            'are one person, give both tickets the same address first.', s.id, s.email, t.id, t.email);
    end if;
    perform internal.require_unmerged(s), internal.require_unmerged(t);

    update data.ticket
       set status = case when s.status = 'open' or s.status = 'pending' and resolved_at is not null
                         then s.status else status end,
           priority = case when internal.response_hours(s.priority) < internal.response_hours(priority)
                           then s.priority else priority end,
           email = coalesce(email, s.email), assignee_id = coalesce(assignee_id, s.assignee_id),
           order_id = coalesce(order_id, s.order_id), product_id = coalesce(product_id, s.product_id),
           tags = array(select distinct unnest(tags || s.tags) order by 1 limit 20),
           snoozed_until = null
     where id = t.id;
    update data.ticket set due_at = s.due_at
     where id = t.id and first_response_at is null and s.first_response_at is null
       and s.resolved_at is null and s.due_at < due_at;
    update data.ticket set status = 'closed', merged_into = t.id where s.id in (id, merged_into);
    update data.escalation set ticket_id = t.id where ticket_id = s.id and status = 'ticketed';
    -- The draft is kept only if both tickets have the same one.
    update data.draft set body = null
     where ticket_id = t.id and body is distinct from (select body from data.draft where ticket_id = s.id);
    update data.ticket_words w set words = w.words || o.words
      from data.ticket_words o where w.ticket_id = t.id and o.ticket_id = s.id;
    perform internal.audit(v_staff, 'ticket.merged', jsonb_build_object('id', s.id, 'into', t.id));
    return staff.get_ticket(p_session, t.id);
end;
$$;

-- Changes all of the tickets, or none. A `message` is sent on each, with its blanks filled in.
create or replace function staff.update_tickets(p_session text, p_change jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    v_ids text[] := array(select distinct jsonb_array_elements_text(p_change -> 'ids') order by 1);
    v_id text;
    v_reply record;
    t data.ticket;
begin
    if cardinality(v_ids) not between 1 and 200 then
        raise sqlstate 'PT400' using message = 'Name from 1 to 200 tickets.';
    end if;
    foreach v_id in array v_ids loop
        t := internal.lock_ticket(v_id);
        perform internal.require_unmerged(t);
        if p_change ->> 'message' ~ '\S' then
            select * into v_reply from internal.fill_blanks(
                p_change ->> 'message', internal.blank_values(v_staff, t.conversation_id, t));
            if v_reply.missing <> '{}' then
                raise sqlstate 'PT409' using message = format('Nothing was sent: %s has no %s.',
                    t.id, array_to_string(v_reply.missing, ' and no '));
            end if;
            perform internal.staff_reply(v_staff, t, v_reply.text, p_change ->> 'status');
        end if;
        perform internal.change_ticket(v_staff, v_id, p_change - '{email,tags}'::text[]);
    end loop;
    return jsonb_build_object('tickets', array(
        select internal.ticket_summary(k) from data.ticket k where id = any (v_ids) order by id));
end;
$$;
