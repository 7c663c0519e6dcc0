-- What approvals owe the platform: sent by the sync, or left to a person until the platform agrees.

-- Goes into a refund's note on the platform, so that a second attempt can find the first.
create or replace function internal.task_mark(t data.platform_task)
returns text
language sql immutable
as $$
    select 'ref. ' || left(t.key::text, 8);
$$;

-- What is to be done, as an instruction.
create or replace function internal.task_title(t data.platform_task)
returns text
language sql stable
as $$
    select case t.kind
        when 'cancel' then format('Cancel order %s', o.number)
                           || coalesce(' and refund ' || internal.money(t.amount, o.currency), '')
        when 'address' then format('Change the address of order %s', o.number)
        when 'refund' then format('Refund %s for order %s', internal.money(t.amount, o.currency), o.number)
        when 'stock' then format(case when t.quantity > 0 then 'Add %s to the stock of %s'
                                      else 'Take %s off the stock of %s' end,
                                 trim_scale(abs(t.quantity)), p.name) end
      from (select) one
      left join data.customer_order o on o.id = t.order_id
      left join data.product p on p.id = t.product_id;
$$;

create or replace function internal.may_send(t data.platform_task)
returns boolean
language sql stable
as $$
    select exists (
        select from data.platform
         where case t.kind
               when 'stock' then writes_stock and exists (
                   select from data.platform_variant where product_id = t.product_id and holder = t.holder)
               else writes_orders and (t.kind <> 'address' or t.address is not null) and exists (
                   select from data.customer_order
                    where id = t.order_id and platform_key is not null
                      and (t.kind <> 'refund' or refunds_itself)) end);
$$;

create or replace function internal.task_json(t data.platform_task)
returns jsonb
language sql stable
as $$
    select jsonb_build_object(
        'id', t.id, 'kind', t.kind, 'status', t.status, 'title', internal.task_title(t),
        'order_id', t.order_id, 'product_id', t.product_id, 'amount', t.amount,
        'address', (select address from data.order_request where id = t.request_id),
        'reason', t.reason, 'has_shipped', t.has_shipped, 'is_told', t.is_told,
        'may_retry', t.status = 'todo' and t.reason is not null and internal.may_send(t),
        'asked_by', t.asked_by, 'created_at', t.created_at);
$$;

-- The colleague's note goes with the first news of the request.
create or replace function internal.tell_of_task(t data.platform_task, p_news text, p_more text)
returns void
language plpgsql
as $$
declare
    r data.order_request := (select x from data.order_request x where id = t.request_id);
begin
    perform internal.tell_requester(t.order_id, r.conversation_id, t.asked_by, p_news, concat_ws(
        E'\n\n', nullif(p_more, ''),
        (select note from data.proposal
          where id = r.proposal_id and t.status = 'done' and t.kind = r.change)));
end;
$$;

-- A task was dropped: the order goes back to what the platform says, and the customer is told.
create or replace function internal.break_promise(t data.platform_task)
returns void
language plpgsql
as $$
declare
    o data.customer_order;
begin
    update data.customer_order
       set status = case when t.is_told and t.kind = 'cancel' and status = 'cancelled'
                         then t.former else status end,
           shipping_address = case when t.is_told and t.kind = 'address' and email is not null
                                   then t.former else shipping_address end
     where id = t.order_id returning * into o;
    if t.kind <> 'refund' then
        perform internal.tell_of_task(t, format(
            'We are sorry: we could not %s order %s after all.',
            case t.kind when 'cancel' then 'cancel' else 'change the address of' end, o.number), null);
    end if;
end;
$$;

-- Ends a task that the platform has carried out. A cancellation that is not refunded yet leaves a
-- task for the refund.
create or replace function internal.finish_task(p_id bigint)
returns void
language plpgsql
as $$
declare
    t data.platform_task;
    o data.customer_order;
    v_repaid numeric;
    v_owed numeric;
begin
    update data.platform_task
       set status = 'done', ended_at = now(), reason = null, address = null, former = null
     where id = p_id returning * into t;
    if t.kind = 'stock' then
        perform intake.wish('products', jsonb_agg(record_id))
           from data.platform_variant where product_id = t.product_id;
        return;
    end if;

    select * into o from data.customer_order where id = t.order_id;
    v_repaid := case t.kind when 'refund' then t.amount
                            when 'cancel' then o.refunded - t.refunded_before end;
    v_owed := case t.kind when 'cancel' then o.paid - o.refunded end;
    if v_owed > 0 then
        insert into data.platform_task (kind, status, asked_by, order_id, request_id, amount,
                                        refunded_before, reason)
        values ('refund', 'todo', t.asked_by, t.order_id, t.request_id, v_owed, o.refunded,
                case when t.sent_at is not null and t.moves_money then
                    'The order is cancelled, but its refund does not show yet. Look in your shop '
                    'before you refund it by hand.' end);
    end if;
    if not t.is_told then
        perform internal.tell_of_task(t, case t.kind
            when 'cancel' then format('Order %s has been cancelled.', o.number)
            when 'address' then format('The address of order %s has been changed.', o.number)
            when 'refund' then format('Your refund for order %s has been made.', o.number) end,
            case when v_owed > 0
                 then format('Your refund of %s will follow.', internal.money(v_owed, o.currency))
                 when v_repaid > 0
                 then format('%s has been refunded to you.', internal.money(v_repaid, o.currency)) end);
    end if;
end;
$$;

-- The oldest task that is due and has no earlier one for the same order or stock before it.
create or replace function intake.claim_task()
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.platform_task t
       set attempts = attempts + 1,
           due_at = now() + least(2 ^ least(attempts + 1, 9), 300) * interval '1 second'
     where id = (select id from data.platform_task n
                  where status = 'sending' and due_at <= now()
                    and not exists (select from data.platform_task
                                     where status = 'sending' and id < n.id
                                       and (order_id = n.order_id or holder = n.holder))
                  order by id limit 1)
    returning jsonb_build_object('id', id, 'order', (
        select split_part(platform_key, ':', 2)::bigint from data.customer_order where id = t.order_id));
$$;

-- Called just before the write, with the order freshly read. Refuses a task that no longer fits
-- the order. Otherwise it notes that the task may have happened, and keeps a repeat away for long
-- enough that a first attempt which is still on its way will show.
create or replace function intake.start_task(p_id bigint, p_refund_notes text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    t data.platform_task;
    o data.customer_order;
    v_is_booked boolean;
    v_refusal text;
begin
    select * into t from data.platform_task where id = p_id and status = 'sending' for update;
    select * into o from data.customer_order where id = t.order_id;
    if t.id is null or t.kind = 'cancel' and o.status = 'cancelled' then
        return '{}';
    end if;

    v_is_booked := strpos(p_refund_notes, internal.task_mark(t)) > 0 is true;
    v_refusal := case
        when v_is_booked then null
        when t.kind = 'stock' then case when t.quantity % 1 <> 0 then 'Your shop counts whole units only.' end
        when exists (select from data.platform_record
                      where resource = 'orders' and refusal is not null
                        and id::text = split_part(o.platform_key, ':', 2))
            then 'The order cannot be read as it now stands. See Connection.'
        when case t.kind
             when 'cancel' then greatest(o.paid - o.refunded, 0) <> coalesce(t.amount, 0)
             when 'refund' then o.refunded <> t.refunded_before
                                or coalesce(o.paid, 0) - o.refunded < t.amount end
            then 'The order''s payments or refunds have changed since this was approved.'
        when t.kind <> 'refund' then coalesce(
            internal.why_ineligible(o.id, t.kind),
            (select 'The order has a tracking number already.' from data.shipment
              where order_id = o.id limit 1)) end;
    if v_refusal is not null then
        raise sqlstate 'PT409' using message = v_refusal;
    end if;

    update data.platform_task
       set sent_at = now(), due_at = greatest(due_at, now() + interval '30 seconds') where id = p_id;
    return jsonb_strip_nulls(jsonb_build_object(
        'kind', t.kind, 'key', t.key, 'round', t.round, 'mark', internal.task_mark(t),
        'is_booked', v_is_booked, 'order', split_part(o.platform_key, ':', 2),
        'amount', case when o.refunds_itself and (t.kind = 'refund' or t.moves_money)
                       then t.amount::text end,
        'refunded_before', t.refunded_before, 'currency', o.currency,
        'address', t.address, 'holder', t.holder, 'quantity', t.quantity::bigint));
end;
$$;

-- With no error it was done. A refusal goes back to staff at once. Other failures are retried, for
-- an hour if a customer is waiting, and otherwise for less than the day that Shopify keeps a key.
create or replace function intake.settle_task(p_id bigint, p_error text, p_is_refusal boolean)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    t data.platform_task;
begin
    select * into t from data.platform_task where id = p_id and status = 'sending' for update;
    if not found then
        return;
    elsif p_error is null then
        perform internal.finish_task(p_id);
    elsif not p_is_refusal
          and t.queued_at > now() - (case t.kind when 'stock' then 20 else 1 end) * interval '1 hour' then
        update data.platform_task
           set reason = p_error,
               due_at = greatest(due_at, case when sent_at is not null then now() + interval '30 seconds' end)
         where id = p_id;
    else
        update data.platform_task
           set status = 'todo', round = round + p_is_refusal::int,
               reason = p_error || case when not p_is_refusal and sent_at is not null
               then ' It may have been done all the same: look in your shop first.' else '' end
         where id = p_id returning * into t;
        perform internal.raise_alert('request', 'Not done in your shop: ' || internal.task_title(t),
                                     t.reason, '/staff#/approvals');
    end if;
end;
$$;

create or replace function staff.list_tasks(p_session text)
returns jsonb
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_staff(p_session);
    select jsonb_build_object('tasks', array(
        select internal.task_json(t) from data.platform_task t
         where status in ('sending', 'todo')
         order by has_shipped desc, status desc, kind = 'stock', id limit 100));
$$;

-- A person says that a task is `done`, wants to `drop` it, or to `retry` it. Stock, and sending
-- money, are the owner's.
create or replace function staff.decide_task(p_session text, p_id bigint, p_verb text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    t data.platform_task;
begin
    select * into t from data.platform_task where id = p_id for update;
    if not found or p_verb not in ('done', 'drop', 'retry') then
        raise sqlstate 'PT404' using message = 'There is no such task.';
    elsif t.status <> 'todo' then
        raise sqlstate 'PT409' using message = format('This task is already %s.',
            replace(t.status, 'sending', 'being sent'));
    elsif t.kind = 'stock' or p_verb = 'retry' and t.amount is not null then
        perform internal.require_owner(p_session);
    end if;

    if p_verb = 'done' then
        perform internal.finish_task(p_id);
    elsif p_verb = 'drop' then
        update data.platform_task
           set status = 'dropped', ended_at = now(), address = null, former = null where id = p_id;
        perform internal.follow_platform(array[t.holder]);
        perform internal.break_promise(t) where t.kind <> 'stock';
    elsif t.reason is not null and internal.may_send(t) then
        update data.platform_task
           set status = 'sending', attempts = 0, due_at = now(), queued_at = now(), reason = null
         where id = p_id;
    else
        raise sqlstate 'PT409' using message = 'This can only be done by hand, in your shop.';
    end if;
    perform internal.audit(v_staff, 'task.' || p_verb, jsonb_build_object('id', p_id));
    return (select internal.task_json(x) from data.platform_task x where id = p_id);
end;
$$;
