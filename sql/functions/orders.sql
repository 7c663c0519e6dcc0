-- Finding an order, and what may be said of it.

-- Takes the number as people type it: "ord 482910", "#482910", "order no. 482910".
-- Without the shop's prefix it must fit exactly one order.
create or replace function internal.find_order(p_typed text)
returns bigint
language plpgsql stable
as $$
declare
    v_code text := upper(regexp_replace(p_typed, '[^[:alnum:]]', '', 'g'));
    v_bare text := regexp_replace(v_code, '^(MY)?(ORDER)?(NUMBER|NUM|NO|NR|ID)?', '');
    v_digits text := regexp_replace(v_bare, '^ORD', '');
begin
    return coalesce(
        (select id from data.customer_order where code = v_code),
        (select id from data.customer_order where code = v_bare),
        (select id from data.customer_order where code = v_digits),
        (select min(id) from data.customer_order
          where code >= 'A' and ltrim(code, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ') = v_digits
         having count(*) = 1));
end;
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
            'delivered_on', internal.day_name((o.delivered_at at time zone shop.time_zone)::date),
            'shipments', array(
                select jsonb_build_object('carrier', carrier, 'tracking_number', tracking_number,
                                          'tracking_url', tracking_url)
                  from data.shipment where order_id = o.id order by tracking_number)))
          from data.customer_order o, data.shop
         where o.id = p_order);
end;
$$;

-- `p_lookup` is ORDER_LOOKUP. An unknown order and a stranger's give the same reply.
create or replace function agent.order_status(p_turn bigint, p_typed text, p_lookup text)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_open boolean := coalesce(p_lookup = 'open', (select is_demo from data.shop));
begin
    if not v_open then
        return '{"needs_proof": true}';
    end if;
    return coalesce(internal.order_progress(internal.find_order(p_typed)), '{}');
end;
$$;
