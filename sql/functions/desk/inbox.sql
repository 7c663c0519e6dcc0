-- The parts of what staff see of a ticket, and do to it. console/ puts them together.

create or replace function internal.order_for_staff(p_order bigint, p_conversation bigint)
returns jsonb
language sql stable
as $$
    select jsonb_build_object(
               'id', o.id, 'number', o.number, 'status', o.status, 'email', o.email,
               'customer_name', o.customer_name, 'total', o.total, 'currency', o.currency,
               'placed_at', o.placed_at,
               'is_proven', exists (select from data.conversation
                                     where id = p_conversation and proven_email = o.email),
               'items', (select coalesce(jsonb_agg(jsonb_build_object(
                                    'name', name, 'quantity', quantity) order by line_no), '[]')
                           from data.order_item where order_id = o.id),
               'shipments', (select coalesce(jsonb_agg(to_jsonb(s) - 'order_id'), '[]')
                               from data.shipment s where order_id = o.id))
      from data.customer_order o where o.id = p_order;
$$;

-- Replies and notes, with whatever else was written in the ticket's chats while it was open, and in
-- the live chat that led to it. A ticket that was merged into it brings its own, and its issue.
create or replace function internal.ticket_thread(t data.ticket)
returns jsonb
language sql stable
as $$
    with family as (
        select * from data.ticket where id = t.id or merged_into = t.id
    ), replies as (
        select r.* from family f join data.ticket_reply r on r.ticket_id = f.id
    ), chats as (
        select chat.id, min(least(f.created_at, e.created_at)) as since
          from family f
          left join data.escalation e on e.ticket_id = f.id
          cross join internal.chats_ever(f) chat (id)
         group by chat.id
    ), photos as (
        select a.id, a.message_id from chats c join data.attachment a on a.conversation_id = c.id)
    select coalesce(jsonb_agg(entry order by created_at, attachment_id nulls first, id), '[]')
      from (select 'r' || r.id as id, r.kind, r.author, r.body, r.created_at,
                   (select min(id) from photos where message_id = r.message_id) as attachment_id,
                   nullif(r.ticket_id, t.id) as merged_from
              from replies r
             union all
            select 'i' || id, 'customer', email, issue, created_at, null, id
              from family where id <> t.id
             union all
            select 'm' || m.id, case m.role when 'user' then 'customer' else 'staff' end,
                   coalesce(m.author, case m.role when 'user' then t.email end), m.content, m.created_at,
                   a.id, null
              from chats c
              join data.message m on m.conversation_id = c.id and m.role in ('user', 'staff')
              left join photos a on a.message_id = m.id
             where case when m.ticket_id is null
                        then (a.id is not null or m.created_at > c.since)
                             and m.created_at < coalesce(t.resolved_at, 'infinity')
                        -- Of a ticket's own messages, all but photos and turns are copies of its replies.
                        else m.ticket_id in (select id from family)
                             and (a.id is not null or m.turn_id is not null) end
               and not exists (select from replies where message_id = m.id)) entry;
$$;

-- The oldest other unresolved ticket from the same address or chat, unless it is about another order.
create or replace function internal.merge_suggestion(t data.ticket)
returns jsonb
language sql stable
as $$
    select jsonb_build_object('id', id, 'issue', issue, 'created_at', created_at)
      from data.ticket
     where t.resolved_at is null and resolved_at is null and id <> t.id
       and (email = t.email or live_conversation_id = t.live_conversation_id)
       and coalesce(email = t.email, true) and coalesce(order_id = t.order_id, true)
     order by created_at + interval '0' limit 1; -- The sum keeps the planner off that index.
$$;

create or replace function internal.require_unmerged(t data.ticket)
returns void
language plpgsql
as $$
begin
    if t.merged_into is not null then
        raise sqlstate 'PT409' using message =
            format('%s was merged into %s. Go on there.', t.id, t.merged_into);
    end if;
end;
$$;

create or replace function internal.checked_tags(p_tags jsonb)
returns text[]
language plpgsql immutable
as $$
begin
    if jsonb_array_length(p_tags) > 20
       or exists (select from jsonb_array_elements(p_tags) tag
                   where jsonb_typeof(tag) <> 'string'
                      or length(btrim(tag #>> '{}')) not between 1 and 40) then
        raise sqlstate 'PT400' using message = 'Give at most 20 tags, of 1 to 40 characters each.';
    end if;
    return array(select distinct lower(btrim(tag)) from jsonb_array_elements_text(p_tags) tag
                  order by 1);
end;
$$;

-- A colleague who answers or settles an unassigned ticket becomes its assignee. An API token does
-- not, since the ticket would then be on no person's list.
create or replace function internal.take_ticket(p_ticket text, p_staff bigint)
returns void
language sql
as $$
    update data.ticket set assignee_id = p_staff
     where id = p_ticket and assignee_id is null
       and not (select is_program from data.staff_member where id = p_staff);
$$;

create or replace function internal.checked_snooze(p_until text)
returns timestamptz
language plpgsql stable
as $$
begin
    if p_until::timestamptz not between now() and now() + interval '1 year' then
        raise data_exception;
    end if;
    return p_until;
exception when data_exception then
    raise sqlstate 'PT400' using message =
        'Snooze until a time within the next year, written like 2030-01-31T09:00:00Z.';
end;
$$;

-- Changes only what is named. A null assignee_id, email or snoozed_until clears it.
create or replace function internal.change_ticket(p_staff bigint, p_ticket text, p_change jsonb)
returns void
language plpgsql
as $$
declare
    t data.ticket := internal.lock_ticket(p_ticket);
    v_assignee bigint := p_change ->> 'assignee_id';
    v_status text := coalesce(p_change ->> 'status', t.status);
    v_until timestamptz := internal.checked_snooze(p_change ->> 'snoozed_until');
begin
    perform internal.require_one_of('status', v_status, 'open', 'pending', 'resolved', 'closed');
    perform internal.require_one_of('priority', p_change ->> 'priority',
                                    'low', 'medium', 'high', 'urgent');
    if v_assignee is not null
       and not exists (select from data.staff_member where id = v_assignee and is_active) then
        raise sqlstate 'PT400' using message = 'The assignee is not an active colleague.';
    elsif v_until is not null and v_status in ('resolved', 'closed') then
        raise sqlstate 'PT409' using message =
            format('%s is %s, so it cannot be snoozed.', t.id, v_status);
    elsif p_change ? 'email' and v_status = 'closed' then
        perform internal.require_unmerged(t);
    end if;

    update data.ticket
       set status = v_status,
           priority = coalesce(p_change ->> 'priority', priority),
           assignee_id = case when p_change ? 'assignee_id' then v_assignee else assignee_id end,
           email = case when p_change ? 'email'
                        then internal.checked_email(nullif(p_change ->> 'email', ''))
                        else email end,
           tags = internal.checked_tags(coalesce(nullif(p_change -> 'tags', 'null'), to_jsonb(tags))
                                        || coalesce(nullif(p_change -> 'add_tags', 'null'), '[]')),
           snoozed_until = case when p_change ? 'snoozed_until' then v_until else snoozed_until end
     where id = p_ticket;
    if p_change ->> 'status' in ('resolved', 'closed') then
        perform internal.take_ticket(p_ticket, p_staff);
    end if;
end;
$$;

-- Answers a locked ticket. With no status given, an unresolved one then waits for the customer.
create or replace function internal.staff_reply(
    p_staff bigint, t data.ticket, p_body text, p_status text)
returns void
language plpgsql
as $$
declare
    v_name text := internal.staff_name(p_staff);
begin
    perform internal.require_one_of('status', p_status, 'open', 'pending', 'resolved', 'closed');
    perform internal.require_unmerged(t);
    insert into data.ticket_reply (ticket_id, kind, staff_id, author, body, message_id)
    values (t.id, 'staff', p_staff, v_name, p_body,
            internal.post_to_ticket(t, 'staff', p_body, v_name));
    update data.ticket
       set status = coalesce(p_status,
                             case when resolved_at is null then 'pending' else status end),
           first_response_at = coalesce(first_response_at, now())
     where id = t.id;
    perform internal.take_ticket(t.id, p_staff);
    perform internal.add_ticket_words(t.id, p_body);
end;
$$;
