-- Browsing and editing orders in the console.

create or replace function internal.order_summary(o data.customer_order)
returns jsonb
language sql stable
as $$
    select jsonb_build_object(
        'id', o.id, 'number', o.number, 'email', o.email, 'customer_name', o.customer_name,
        'status', o.status, 'total', o.total, 'currency', o.currency, 'placed_at', o.placed_at,
        'is_demo', o.is_demo,
        'shipments', (select coalesce(jsonb_agg(jsonb_build_object(
                                 'tracking_number', tracking_number, 'carrier', carrier,
                                 'tracking_url', tracking_url) order by tracking_number), '[]')
                        from data.shipment where order_id = o.id));
$$;

-- An e-mail address, or the start of an order's or a parcel's number, is found by index. Failing
-- that, every word must be part of the number, the name or the address, or the query part of a
-- tracking number.
create or replace function staff.list_orders(p_session text, p_query text, p_status text, p_page int)
returns jsonb
language plpgsql stable security definer
set search_path = pg_catalog, pg_temp set plan_cache_mode = force_custom_plan
as $$
declare
    v_query text := lower(btrim(p_query));
    v_code text := upper(regexp_replace(v_query, '[^[:alnum:]]', '', 'g'));
    v_ids bigint[];
begin
    perform internal.require_staff(p_session);
    if v_query ~ '[0-9@]' then
        v_ids := array(
            (select id from data.customer_order where code ^@ nullif(v_code, '') limit 1000)
            union select id from data.customer_order
                   where ltrim(code, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ') = v_code and code >= 'A'
            union select id from data.customer_order where email = v_query
            union select order_id from data.shipment
                   where upper(tracking_number) collate "C" = upper(v_query)
            union (select order_id from data.shipment
                    where length(v_code) >= 4 and upper(tracking_number) collate "C" ^@ v_code
                    limit 1000));
    end if;
    if v_ids = '{}' then
        v_ids := nullif(array(select order_id from data.shipment
                               where v_query ~ '^[[:alnum:] -]{4,}$'
                                 and strpos(upper(translate(tracking_number, ' -', '')), v_code) > 0
                               limit 1000), '{}');
    end if;
    return internal.page_of('orders', (
        select jsonb_agg(internal.order_summary(found_order))
          from (select o as found_order from data.customer_order o
                 where (p_status is null or status = p_status)
                   and (v_ids is null or id = any (v_ids))
                   and (v_ids is not null or v_query is null
                        or internal.fold(concat_ws(' ', number, customer_name, email))
                           like all (internal.word_patterns(v_query)))
                 order by placed_at desc nulls last, id desc
                 limit 51 offset 50 * (greatest(p_page, 1) - 1)::bigint) page));
end;
$$;

create or replace function staff.get_order(p_session text, p_id bigint)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
declare
    o data.customer_order;
begin
    perform internal.require_staff(p_session);
    select * into o from data.customer_order where id = p_id;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such order.';
    end if;
    return jsonb_build_object('order', internal.order_summary(o) || jsonb_build_object(
        'shipping_address', o.shipping_address, 'shipped_at', o.shipped_at,
        'delivered_at', o.delivered_at, 'eta', o.eta,
        'items', (select coalesce(jsonb_agg(to_jsonb(i) - 'order_id' order by line_no), '[]')
                    from data.order_item i where order_id = o.id)));
end;
$$;

create or replace function internal.set_shipments(p_order bigint, p_shipments jsonb)
returns void
language plpgsql
as $$
begin
    if p_shipments @? '$[*].tracking_url ? (!(@ like_regex "^(https?://[^ ]+)?$") && @ != null)' then
        raise sqlstate 'PT400' using message = 'A tracking link must start with https://.';
    end if;
    with given as (
        select distinct on (s.tracking_number) s.*
          from jsonb_array_elements(p_shipments) parcel,
               jsonb_populate_record(null::data.shipment, internal.form_values(parcel)) s
         where s.tracking_number is not null
    ), removed as (
        delete from data.shipment
         where order_id = p_order and tracking_number not in (select tracking_number from given)
    )
    insert into data.shipment (order_id, tracking_number, carrier, tracking_url)
    select p_order, tracking_number, carrier, tracking_url from given
        on conflict (order_id, tracking_number) do update
       set carrier = excluded.carrier, tracking_url = excluded.tracking_url;
end;
$$;

-- Changes only the fields that are given; "shipments" is the whole list.
create or replace function staff.save_order(p_session text, p_id bigint, p_form jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    v data.customer_order;
begin
    perform staff.get_order(p_session, p_id);
    select * into v from data.customer_order where id = p_id for no key update;
    v := jsonb_populate_record(v, internal.form_values(p_form));
    if internal.status_rank(v.status) is null then
        raise sqlstate 'PT400' using message =
            format('The status must be one of %s.', array_to_string(internal.order_statuses(), ', '));
    end if;

    update data.customer_order
       set email = case when p_form ? 'email' then internal.checked_email(v.email) else email end,
           customer_name = v.customer_name, shipping_address = v.shipping_address,
           status = v.status, eta = v.eta,
           shipped_at = coalesce(shipped_at, case when v.status = 'shipped' and status <> 'shipped'
                                                  then now() end),
           delivered_at = coalesce(delivered_at, case when v.status = 'delivered'
                                                       and status <> 'delivered' then now() end)
     where id = p_id;
    if p_form -> 'shipments' <> 'null' then
        perform internal.set_shipments(p_id, p_form -> 'shipments');
    end if;
    perform internal.audit(v_staff, 'order.save', jsonb_build_object(
        'id', p_id, 'fields', array(select jsonb_object_keys(p_form))));
    return staff.get_order(p_session, p_id);
end;
$$;
