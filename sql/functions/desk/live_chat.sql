-- The staff's side of a hand-off: being online, the queue, and the chat itself.

-- Everything that the console's badges and alerts need, in one cheap call.
create or replace function staff.pulse(p_session text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    v_open constant jsonb := '{"status": "open", "snoozed": false}';
begin
    return jsonb_build_object(
        'online', exists (select from data.staff_member
                          where id = v_staff and online_until > now()),
        'counts', jsonb_build_object(
            'open', internal.count_tickets(v_staff, v_open),
            'mine', internal.count_tickets(v_staff, v_open || '{"assignee": "me"}'),
            'unassigned', internal.count_tickets(v_staff, v_open || '{"assignee": "none"}'),
            'snoozed', internal.count_tickets(v_staff, '{"snoozed": true}'),
            'overdue', internal.count_tickets(v_staff, '{"overdue": true}'),
            'pending', internal.count_tickets(v_staff, '{"status": "pending", "snoozed": false}')),
        'newest_ticket', (select jsonb_build_object('id', id, 'issue', left(issue, 100),
                                                    'created_at', created_at)
                            from data.ticket where channel <> 'staff'
                           order by created_at desc, id desc limit 1),
        'newest_reply', (select jsonb_build_object('id', id, 'ticket_id', ticket_id,
                                                   'body', left(body, 100))
                           from data.ticket_reply where kind = 'customer' order by id desc limit 1),
        'approvals', (select count(*) from data.proposal where status = 'pending')
                     + (select count(*) from data.platform_task where status = 'todo'),
        'broken', internal.broken_connections(),
        'undelivered', (select count(*) from (select from data.outbox
                                               where status <> 'sent' and last_error is not null
                                               limit 100) troubled),
        -- Chats in which a customer waits for anyone, or for this colleague's answer.
        'calls', (select coalesce(jsonb_agg(jsonb_build_object(
                             'id', e.id, 'status', e.status,
                             'message_id', case when e.status = 'claimed' then m.id end,
                             'text', left(case e.status when 'claimed' then m.content
                                                        else e.reason end, 100))
                             order by e.queued_at), '[]')
                    from data.escalation e
                    left join lateral (select id, role, content from data.message
                                        where conversation_id = e.conversation_id
                                        order by id desc limit 1) m on true
                   where e.status in ('waiting', 'claimed')
                     and (e.status = 'waiting' or e.claimed_by = v_staff and m.role = 'user')));
end;
$$;

-- Long enough for a browser that runs a background tab's timers only once a minute.
create or replace function staff.set_presence(p_session text, p_online boolean)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_staff(p_session);
    update data.staff_member
       set online_until = case when p_online then now() + interval '90 seconds' end
     where id = internal.require_staff(p_session)
    returning jsonb_build_object('online', p_online, 'until', online_until);
$$;

create or replace function internal.escalation_summary(e data.escalation)
returns jsonb
language sql stable
as $$
    select to_jsonb(e) - '{conversation_id,queued_position,attended_at,settled_id}'::text[]
           || jsonb_build_object(
               'position', internal.queue_position(e),
               'staff_name', internal.staff_name(e.claimed_by),
               'email', (select coalesce(proven_email, email) from data.conversation
                          where id = e.conversation_id),
               'last_message', (select jsonb_build_object('role', role,
                                                          'content', left(content, 140),
                                                          'timestamp', created_at)
                                  from data.message
                                 where conversation_id = e.conversation_id
                                   and role in ('user', 'staff')
                                 order by id desc limit 1));
$$;

-- The queue in order, then the chats in progress, then the 50 latest that have ended.
create or replace function staff.list_escalations(p_session text, p_status text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_staff(p_session);
    select internal.require_one_of('status', p_status,
                                   'waiting', 'claimed', 'released', 'ticketed', 'left');
    select jsonb_build_object('escalations', coalesce(jsonb_agg(internal.escalation_summary(e)
               order by (e).ended_at desc nulls first, (e).status desc,
                        (e).queued_at, (e).id), '[]'))
      from ((select e from data.escalation e
              where status in ('waiting', 'claimed') and (p_status is null or status = p_status)
              order by queued_at limit 500)
             union all
            (select e from data.escalation e
              where status not in ('waiting', 'claimed') and (p_status is null or status = p_status)
              order by created_at desc limit 50)) listed;
$$;

create or replace function staff.get_escalation(p_session text, p_id text, p_after bigint default 0)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    e data.escalation := (select x from data.escalation x where id = p_id);
begin
    perform internal.require_staff(p_session);
    if e.id is null then
        raise sqlstate 'PT404' using message = 'There is no such escalation.';
    end if;
    return internal.escalation_summary(e) || jsonb_build_object(
        'transcript', internal.transcript(e.conversation_id, coalesce(p_after, 0)),
        'order', internal.order_for_staff(
            internal.mentioned_order(internal.customer_text(e.conversation_id)),
            e.conversation_id));
end;
$$;

create or replace function internal.lock_escalation(p_id text)
returns data.escalation
language plpgsql
as $$
declare
    e data.escalation;
begin
    perform internal.lock_live_conversation(conversation_id) from data.escalation where id = p_id;
    select * into e from data.escalation where id = p_id for no key update;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such escalation.';
    end if;
    return e;
end;
$$;

create or replace function internal.refuse_escalation(e data.escalation)
returns void
language plpgsql
as $$
begin
    raise sqlstate 'PT409' using message = case e.status
        when 'claimed' then format('%s already has this chat.', internal.staff_name(e.claimed_by))
        when 'ticketed' then format('This chat became ticket %s. Reply there.', e.ticket_id)
        when 'left' then 'The customer has left this chat.'
        else 'This chat was handed back to the agent.' end;
end;
$$;

-- A chat that became a ticket may still be taken, as long as the customer is still in it.
create or replace function staff.claim_escalation(p_session text, p_id text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    e data.escalation := internal.lock_escalation(p_id);
begin
    update data.escalation
       set status = 'claimed', claimed_by = v_staff, claimed_at = now(), attended_at = now(),
           ended_at = null, queued_at = case when status = 'waiting' then queued_at end,
           settled_id = case when status = 'waiting' then settled_id
                             else internal.last_message_id(conversation_id) end
     where id = p_id and (status = 'waiting' or status = 'ticketed' and exists (
               select from data.conversation
                where id = e.conversation_id and successor_id is null and not handed_off));
    if not found then
        perform internal.refuse_escalation(e);
    end if;
    return staff.get_escalation(p_session, p_id);
end;
$$;

-- Writing to a waiting customer claims the chat.
create or replace function staff.reply_to_escalation(p_session text, p_id text, p_body text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    e data.escalation := internal.lock_escalation(p_id);
begin
    if e.status = 'waiting' then
        perform staff.claim_escalation(p_session, p_id);
    elsif e.status <> 'claimed' or e.claimed_by <> v_staff then
        perform internal.refuse_escalation(e);
    end if;
    perform internal.post_message(e.conversation_id, 'staff', p_body, internal.staff_name(v_staff));
    update data.escalation set attended_at = now() where id = p_id;
    update data.ticket set first_response_at = now()
     where id = e.ticket_id and first_response_at is null;
    perform internal.take_ticket(e.ticket_id, v_staff);
    return staff.get_escalation(p_session, p_id);
end;
$$;

-- Hands the chat back to the agent, with a ticket to follow up if asked. An owner may do so for
-- a colleague.
create or replace function staff.release_escalation(p_session text, p_id text, p_ticket boolean)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    e data.escalation := internal.lock_escalation(p_id);
begin
    if e.status not in ('waiting', 'claimed')
       or e.claimed_by <> v_staff and not internal.is_owner(v_staff) then
        perform internal.refuse_escalation(e);
    end if;
    perform internal.end_escalation(e, case when p_ticket then 'ticketed' else 'released' end);
    return staff.get_escalation(p_session, p_id);
end;
$$;
