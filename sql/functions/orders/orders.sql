-- An order's statuses, and what may be said of it.

create or replace function internal.order_statuses()
returns text[]
language sql immutable
as $$
    -- In the order in which an order passes through them.
    select '{failed,pending,on_hold,processing,partly_shipped,shipped,out_for_delivery,delivered,
             returned,cancelled,refunded}'::text[];
$$;

create or replace function internal.status_rank(p_status text)
returns int
language sql immutable
as $$
    select array_position(internal.order_statuses(), p_status);
$$;

-- Status, carrier, tracking and ETA: nothing personal.
create or replace function internal.order_progress(p_order bigint)
returns jsonb
language plpgsql stable
as $$
begin
    return (
        select jsonb_strip_nulls(jsonb_build_object(
            'order', o.number,
            'status', o.status,
            'eta', case when o.status in ('pending', 'processing', 'partly_shipped', 'shipped',
                                          'out_for_delivery') then internal.day_name(o.eta) end,
            'delivered_on', case when o.status in ('delivered', 'returned', 'refunded') then
                internal.day_name((o.delivered_at at time zone shop.time_zone)::date) end,
            'shipments', array(
                select jsonb_build_object('carrier', carrier, 'tracking_number', tracking_number,
                                          'tracking_url', tracking_url)
                  from data.shipment where order_id = o.id order by tracking_number)))
          from data.customer_order o, data.shop
         where o.id = p_order);
end;
$$;

-- For its proven owner.
create or replace function internal.order_in_full(p_order bigint)
returns jsonb
language sql stable
as $$
    select internal.order_progress(o.id) || jsonb_strip_nulls(jsonb_build_object(
               'placed_on', internal.day_name((o.placed_at at time zone shop.time_zone)::date),
               'total', internal.money(o.total, o.currency),
               'refunded', internal.money(nullif(o.refunded, 0), o.currency),
               'items', array(select jsonb_build_object('name', name, 'quantity', trim_scale(quantity))
                                from data.order_item where order_id = o.id
                               order by line_no limit 20)))
      from data.customer_order o, data.shop
     where o.id = p_order;
$$;

-- When an order goes back to an earlier status, the dates of the later ones are cleared.
create or replace function internal.forget_later_dates()
returns trigger
language plpgsql
as $$
begin
    if new.delivered_at = old.delivered_at then
        new.delivered_at := null;
    end if;
    if new.shipped_at = old.shipped_at and new.status in ('pending', 'on_hold', 'processing') then
        new.shipped_at := null;
    end if;
    return new;
end;
$$;

create or replace trigger forget_later_dates before update of status on data.customer_order
    for each row when (new.status <> old.status and new.status not in ('delivered', 'returned', 'refunded'))
    execute function internal.forget_later_dates();
