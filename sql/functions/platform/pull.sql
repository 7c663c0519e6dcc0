-- Where the reading of the platform has got to, and what is to be read again.

create or replace function intake.cursor(p_resource text)
returns jsonb
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select to_jsonb(c) || jsonb_build_object(
               'expected', gap + (select count(*) from data.platform_record where resource = c.resource))
      from data.platform_cursor c
     where resource = p_resource;
$$;

-- With `p_reading` a listing goes on; without, all up to `p_since` is stored.
create or replace function intake.move_cursor(
    p_connected_at timestamptz, p_resource text, p_since bigint, p_reading jsonb, p_total bigint)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform intake.keep_platform(p_connected_at);
    -- After the first full listing, hide the products from an export that the platform no longer has.
    if p_resource = 'products' and p_reading is null then
        update data.product p set is_active = false
          from data.platform, data.platform_cursor c
         where c.resource = p_resource and not c.is_loaded
           and p.is_active and p.source_key ^@ (platform.name || ':')
           and not exists (select from data.platform_variant where product_id = p.id);
    end if;
    update data.platform_cursor
       set since = nullif(p_since, 0), reading = p_reading, total = coalesce(p_total, total),
           is_loaded = is_loaded or p_reading is null
     where resource = p_resource;
end;
$$;

create or replace function intake.wish(p_resource text, p_ids jsonb)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    insert into data.platform_wish (resource, id)
    select distinct resource, id::bigint
      from data.platform_cursor, jsonb_array_elements_text(p_ids) id
     where resource = p_resource;
$$;

-- Claims some records of one resource that are to be read again: {resource, ids, serials}. They come
-- due again unless the caller reports them read.
create or replace function intake.claim_wishes()
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    with due as not materialized (
        select * from data.platform_wish where due_at <= now()
    ), claimed as (
        update data.platform_wish
           set attempts = attempts + 1, due_at = now() + 3 ^ (attempts + 1) * interval '1 second'
         where serial in (select serial from due
                           where resource = (select resource from due order by serial limit 1)
                           order by serial limit 50)
        returning *
    )
    select jsonb_build_object('resource', min(resource), 'ids', jsonb_agg(distinct id),
                              'serials', array_agg(serial)::text)
      from claimed;
$$;

create or replace function intake.grant_wishes(p_serials bigint[])
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    delete from data.platform_wish where serial = any (p_serials) or attempts > 10;
$$;

-- `p_ids` are all that the platform has below `p_below`, down to the least of them or, on the last
-- page, to the end. Returns the ids on which it and our records disagree.
create or replace function intake.compare_ids(
    p_resource text, p_ids jsonb, p_below bigint, p_is_last boolean)
returns jsonb
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    with theirs as (select id::bigint from jsonb_array_elements_text(p_ids) id)
    select jsonb_build_object('least', (select min(id) from theirs), 'ids', array(
        (select id from data.platform_record
          where resource = p_resource and id < p_below
            and id >= case when p_is_last then 0 else (select min(id) from theirs) end
         except select id from theirs)
        union
        select id from theirs t
         where not exists (select from data.platform_record
                            where resource = p_resource and id = t.id)));
$$;

create or replace function intake.accept_total(p_resource text, p_total bigint)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.platform_cursor
       set total = p_total,
           gap = p_total - (select count(*) from data.platform_record where resource = p_resource)
     where resource = p_resource;
$$;

-- Some changes move no date: a renamed category, and on WooCommerce's older order tables an address
-- or a tracking number. So the catalogue is read again daily, and orders under way hourly.
create or replace function timer.read_platform_again()
returns void
language plpgsql
as $$
begin
    if not exists (select from data.platform
                    where connected_at < now() - interval '1 hour' and failure is null) then
        return;
    end if;
    if internal.allow('read products again', 1, '1 day') then
        perform intake.wish('products', jsonb_agg(id))
           from data.platform_record where resource = 'products';
    end if;
    if internal.allow('read orders again', 1, '1 hour') then
        perform intake.wish('orders', jsonb_agg(split_part(platform_key, ':', 2)))
           from (select platform_key from data.customer_order o
                  where platform_key is not null and placed_at > now() - interval '30 days'
                    and (status in ('on_hold', 'processing', 'partly_shipped')
                         or status = 'shipped'
                            and not exists (select from data.shipment where order_id = o.id))
                  order by placed_at desc limit 500) under_way;
    end if;
end;
$$;
