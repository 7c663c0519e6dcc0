-- Reorder drafts, the purchase orders that they become, and deliveries against those.

-- The lines of open purchase orders that still await some of a product.
create or replace function internal.awaited_lines(p_product_id bigint)
returns table (purchase_order_id bigint, due numeric, expected_on date)
language sql stable as $$
    select o.id, l.quantity - l.received, o.expected_on
      from data.purchase_line l
      join data.purchase_order o on o.id = l.purchase_order_id
     where l.product_id = p_product_id and l.received < l.quantity and o.closed_at is null;
$$;

create or replace function internal.on_order(p_product_id bigint) returns numeric
language sql stable as $$
    select trim_scale(coalesce(sum(due), 0)) from internal.awaited_lines(p_product_id);
$$;

-- When an approved purchase order should bring more. A date that has passed is not told to customers.
create or replace function internal.restock_date(p_product_id bigint) returns date
language plpgsql stable as $$
begin
    return (select min(expected_on) from internal.awaited_lines(p_product_id)
             where expected_on >= internal.shop_date());
end;
$$;

-- Each product that will be at its threshold by the time a delivery could come. The quantity
-- restores the threshold and then covers the shop's days of sales, or the threshold once more.
create or replace function internal.reorder_needs()
returns table (product_id bigint, supplier text, quantity numeric, unit_cost numeric, reason text,
               days_left numeric)
language sql stable as $$
    -- A sale may be in the ledger, in the orders or in both, so the greater count is taken.
    with sales as (
        select product_id, max(sold) as sold
          from (select product_id, -sum(quantity) as sold
                  from data.stock_movement m join data.product g on g.id = m.product_id
                 where cause = 'sold'
                   and created_at > greatest(now() - interval '30 days', g.unit_changed_at)
                 group by 1
                union all
                select g.id, sum(i.quantity)
                  from data.customer_order o
                  join data.order_item i on i.order_id = o.id
                  join data.product g on g.sku = i.sku
                 where o.placed_at > now() - interval '30 days'
                   and o.status not in ('cancelled', 'returned', 'refunded', 'failed')
                 group by 1) _
         group by 1
    ), short as materialized (
        select g.id, g.stock, g.unit_cost, coalesce(g.case_size, 1) as case_size,
               s.name as supplier, t.*, internal.on_order(g.id) as on_order,
               case when g.stock <= 0 then internal.lost_demand(g.id) else 0 end as asked
          from data.product g
          cross join data.shop
          left join data.supplier s on s.id = g.supplier_id
          left join sales on sales.product_id = g.id,
               lateral (select coalesce(g.reorder_at, shop.reorder_at) as threshold,
                               greatest(sales.sold, 0) as sold, shop.cover_days,
                               coalesce(s.lead_days, 7) as lead_days) t
         where g.is_active and g.stock <= t.threshold + t.sold / 30 * t.lead_days
    )
    select id, supplier, trim_scale(quantity), unit_cost,
           concat_ws(' ', format('%s in stock, reorder at %s.', stock, trim_scale(threshold)),
               case when sold > 0 then format('%s sold in 30 days, and delivery takes %s days.',
                                              trim_scale(sold), lead_days) end,
               case when on_order > 0 then format('%s already on order.', on_order) end,
               case when asked > 0 then format('%s customer%s asked while it was out.', asked,
                                               case when asked > 1 then 's' end) end),
           (stock + on_order - asked) / greatest(sold / 30, 0.01)
      from short,
           lateral (select threshold + sold / 30 * lead_days as point) p,
           lateral (select ceil(round(point + greatest(sold / 30 * cover_days, threshold) + asked
                                      - stock - on_order, 6) / case_size) * case_size as quantity) q
     where stock + on_order <= point and quantity > 0;
$$;

create or replace function agent.draft_reorder(p_session text) returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp set jit = off
as $$
declare
    v_most constant int := 300;
begin
    perform internal.require_staff(p_session);
    return (
        select jsonb_build_object(
                   'rows', coalesce(jsonb_agg(jsonb_build_object(
                       'product_id', product_id, 'quantity', quantity, 'unit_cost', unit_cost,
                       'amount', round(quantity * unit_cost, 2), 'reason', reason, 'raw', reason)
                       order by supplier, days_left, product_id), '[]'),
                   'warnings', array_remove(array[case when max(needed) > v_most then format(
                       'These are the %s most urgent of %s products. Draft again after approving them.',
                       v_most, max(needed)) end], null))
          from (select *, count(*) over () as needed from internal.reorder_needs()
                 order by days_left, product_id limit v_most) _);
end;
$$;

-- One order for each supplier, expected after that supplier's lead time. No stock moves.
create or replace function internal.apply_reorder(p_id bigint) returns void
language plpgsql as $$
declare
    v_order data.purchase_order;
begin
    for v_order in
        insert into data.purchase_order (proposal_id, supplier_id, expected_on)
        select distinct p_id, s.id, internal.shop_date() + s.lead_days
          from data.proposal_line l
          join data.product g on g.id = l.product_id
          left join data.supplier s on s.id = g.supplier_id
         where l.proposal_id = p_id and l.quantity > 0
        returning *
    loop
        insert into data.purchase_line (purchase_order_id, product_id, quantity, unit_cost)
        select v_order.id, g.id, sum(l.quantity), max(l.unit_cost)
          from data.proposal_line l join data.product g on g.id = l.product_id
         where l.proposal_id = p_id and l.quantity > 0
           and g.supplier_id is not distinct from v_order.supplier_id
         group by g.id;
        perform internal.enqueue('stock.ordered', internal.purchase_json(v_order));
    end loop;
    if not found then
        raise sqlstate 'PT409' using
            message = 'There is nothing to order. Add a row, or reject it.';
    end if;
end;
$$;

-- Counts goods received against open orders, oldest first: those given, or else any.
create or replace function internal.fill_orders(p_movement data.stock_movement, p_orders bigint[])
returns void
language sql as $$
    with due as (
        select purchase_order_id, due, sum(due) over (order by purchase_order_id) as due_so_far
          from internal.awaited_lines(p_movement.product_id)
         where p_orders is null or purchase_order_id = any (p_orders)
    ), filled as (
        insert into data.purchase_receipt (movement_id, purchase_order_id, quantity)
        select p_movement.id, purchase_order_id,
               least(due, p_movement.quantity - (due_so_far - due))
          from due where p_movement.quantity > due_so_far - due
        returning *
    )
    update data.purchase_line l set received = l.received + filled.quantity
      from filled
     where (l.purchase_order_id, l.product_id) = (filled.purchase_order_id, p_movement.product_id);
$$;

create or replace function internal.purchase_status(o data.purchase_order) returns text
language sql stable as $$
    select case when bool_and(received = quantity) then 'received'
                when o.closed_at is not null or count(*) = 0 then 'closed'
                when bool_or(received > 0) then 'partly_received'
                else 'open' end
      from data.purchase_line where purchase_order_id = o.id;
$$;

create or replace function internal.purchase_json(o data.purchase_order) returns jsonb
language sql stable as $$
    select to_jsonb(o) || jsonb_build_object(
               'mail', internal.purchase_mail(o.id),
               'number', 'PO-' || o.id, 'status', internal.purchase_status(o),
               'supplier', (select name from data.supplier where id = o.supplier_id),
               'supplier_email', (select email from data.supplier where id = o.supplier_id),
               'total', round(sum(l.quantity * l.unit_cost), 2),
               'waiting', array(select id from data.proposal where status = 'pending'
                                   and detail -> 'purchase_order' = to_jsonb(o.id) order by id),
               'rows', coalesce(jsonb_agg(jsonb_build_object(
                   'product_id', g.id, 'sku', g.sku, 'product', g.name, 'unit', g.unit,
                   'quantity', trim_scale(l.quantity), 'received', trim_scale(l.received),
                   'billed', internal.billed(l), 'unit_cost', trim_scale(l.unit_cost))
                       order by g.name), '[]'))
      from data.purchase_line l join data.product g on g.id = l.product_id
     where l.purchase_order_id = o.id;
$$;

-- Every order still awaited and the latest finished ones, with the suppliers and the reorder rules.
create or replace function staff.purchasing(p_session text) returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform internal.require_staff(p_session);
    return jsonb_build_object(
        'orders', array(
            select internal.purchase_json(o) from data.purchase_order o
             where id > (select max(id) - 30 from data.purchase_order)
                or (closed_at is null and id in (select purchase_order_id from data.purchase_line
                                                  where received < quantity))
             order by id desc),
        'suppliers', array(select to_jsonb(s) - 'is_demo' from data.supplier s
            order by lower(name)),
        'rules', (select jsonb_build_object('reorder_at', reorder_at, 'cover_days', cover_days)
                    from data.shop));
end;
$$;

create or replace function internal.find_purchase(p_id bigint) returns data.purchase_order
language plpgsql as $$
declare
    v_order data.purchase_order;
begin
    select * into v_order from data.purchase_order where id = p_id for no key update;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such purchase order.';
    end if;
    return v_order;
end;
$$;

create or replace function staff.get_purchase(p_session text, p_id bigint) returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform internal.require_staff(p_session);
    return internal.purchase_json(internal.find_purchase(p_id));
end;
$$;

-- Changes expected_on, which is the date that customers hear, is_closed or supplier_id. Products
-- of the order that have no supplier get that one too.
create or replace function staff.update_purchase(p_session text, p_id bigint, p_changes jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_supplier bigint := p_changes ->> 'supplier_id';
begin
    if p_changes ->> 'expected_on' !~ '^\d{4}-\d\d-\d\d$' then
        raise sqlstate 'PT400' using message = 'Give expected_on as a date such as 2027-03-31.';
    elsif v_supplier is not null
        and not exists (select from data.supplier where id = v_supplier) then
        raise sqlstate 'PT400' using message = 'There is no such supplier.';
    end if;
    update data.product set supplier_id = v_supplier
     where supplier_id is null and v_supplier is not null
       and id in (select product_id from data.purchase_line where purchase_order_id = p_id);
    update data.purchase_order
       set supplier_id = coalesce(v_supplier, supplier_id),
           expected_on = case when p_changes ? 'expected_on'
                              then (p_changes ->> 'expected_on')::date else expected_on end,
           closed_at = case (p_changes ->> 'is_closed')::boolean
                            when true then coalesce(closed_at, now())
                            when false then null else closed_at end
     where id = p_id;
    perform internal.audit(v_owner, 'purchase.changed', jsonb_build_object('id', p_id));
    return internal.purchase_json(internal.find_purchase(p_id));
end;
$$;

-- The supplier would take a finished order for a new one, so that needs `p_again`.
create or replace function staff.mail_purchase(p_session text, p_id bigint, p_again boolean)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_row data.purchase_order := internal.find_purchase(p_id);
    v_order jsonb := internal.purchase_json(v_row);
    v_shop text := (select name from data.shop);
begin
    if v_row.supplier_id is null then
        raise sqlstate 'PT409' using message = 'This order has no supplier yet. Choose one first.';
    elsif v_order ->> 'status' in ('received', 'closed') and p_again is not true then
        raise sqlstate 'PT409' using message = format(
            'This order is already %s. Confirm that you want to mail it again.',
                v_order ->> 'status');
    elsif v_order ->> 'supplier_email' is null then
        raise sqlstate 'PT409' using message = 'This order''s supplier has no e-mail address yet.';
    elsif v_row.mailed_at > now() - interval '5 minutes' then
        raise sqlstate 'PT409' using message = 'This order was mailed a moment ago.';
    end if;

    delete from data.outbox where purchase_id = p_id and status = 'failed';
    perform internal.queue_mail(
        v_order ->> 'supplier_email', format('Purchase order PO-%s from %s', p_id, v_shop),
        format(E'Hello %s,\n\nPlease supply the following, quoting PO-%s.\n\n%s\n\nThank you,\n%s\n',
               v_order ->> 'supplier', p_id,
               (select string_agg(concat_ws(' ', r ->> 'quantity', r ->> 'unit', 'x',
                                            r ->> 'product', '(' || (r ->> 'sku') || ')',
                                            'at ' || internal.money((r ->> 'unit_cost')::numeric)),
                                                E'\n')
                  from jsonb_array_elements(v_order -> 'rows') r),
               v_shop),
        p_purchase => p_id);
    update data.purchase_order set mailed_at = now() where id = p_id;
    perform internal.audit(v_owner, 'purchase.mailed', jsonb_build_object('id', p_id));
    return internal.purchase_json(internal.find_purchase(p_id));
end;
$$;

-- Proposes what has come: `p_rows` of {product_id, quantity}, or null for all that is due and in no
-- waiting delivery yet. Asked for all twice, it gives the same proposal.
create or replace function staff.receive_purchase(p_session text, p_id bigint, p_rows jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    v_order data.purchase_order := internal.find_purchase(p_id);
    v_waiting bigint[];
    v_rows jsonb;
    v_proposal bigint;
begin
    if internal.purchase_status(v_order) in ('received', 'closed') then
        raise sqlstate 'PT409' using message = 'Nothing more is expected on this order.';
    end if;
    perform internal.check_rows('delivery', coalesce(p_rows, '[]'));

    v_waiting := array(select id from data.proposal
                        where status = 'pending' and detail -> 'purchase_order' = to_jsonb(p_id)
                            order by id desc);
    select jsonb_agg(jsonb_build_object(
               'product_id', product_id, 'unit_cost', l.unit_cost, 'quantity', came,
               'raw', format('%s due on PO-%s', trim_scale(l.quantity - l.received), p_id)))
      into v_rows
      from data.purchase_line l
      left join jsonb_to_recordset(p_rows) given (product_id bigint, quantity numeric)
          using (product_id),
           lateral (select case when p_rows is not null then given.quantity
                                else l.quantity - l.received - coalesce(sum(w.quantity), 0)
                           end as came
                      from data.proposal_line w
                     where w.proposal_id = any (v_waiting) and w.product_id = l.product_id) _
     where l.purchase_order_id = p_id and came > 0;
    if v_rows is null and p_rows is null and v_waiting <> '{}' then
        return internal.proposal_json(v_waiting[1]);
    elsif v_rows is null then
        raise sqlstate 'PT400' using
            message = 'Give a quantity for at least one product of this order.';
    end if;

    v_proposal := internal.propose(v_staff, 'delivery', 'delivery', null,
                                   jsonb_build_object('purchase_order', p_id), v_rows);
    return internal.proposal_json(v_proposal);
end;
$$;

-- Creates a supplier, or changes the one with `p_id`.
create or replace function staff.save_supplier(
    p_session text, p_id bigint, p_name text, p_email text, p_lead_days int) returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_supplier data.supplier;
begin
    if exists (select from data.supplier
                where lower(name) = lower(trim(p_name)) and id is distinct from p_id) then
        raise sqlstate 'PT409' using message = 'There is already a supplier of that name.';
    elsif p_id is null then
        insert into data.supplier (name) values (trim(p_name)) returning id into p_id;
    end if;
    update data.supplier
       set name = trim(p_name), email = nullif(trim(p_email), ''),
           lead_days = coalesce(p_lead_days, lead_days)
     where id = p_id
    returning * into v_supplier;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such supplier.';
    end if;
    perform internal.audit(v_owner, 'supplier.saved', jsonb_build_object('id', p_id));
    return to_jsonb(v_supplier) - 'is_demo';
end;
$$;

create or replace function staff.set_reorder_rules(
    p_session text, p_reorder_at numeric, p_cover_days int) returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_rules jsonb := jsonb_build_object('reorder_at', p_reorder_at, 'cover_days', p_cover_days);
begin
    update data.shop set reorder_at = p_reorder_at, cover_days = p_cover_days;
    perform internal.audit(v_owner, 'stock.rules', v_rules);
    return v_rules;
end;
$$;
