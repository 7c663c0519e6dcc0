-- Importing orders, second half: each slice of orders is merged into what is stored. See import.sql.

-- A status that is only implied never moves an order back, so an old export undoes nothing. Nor does
-- "shipped" from a platform that has no later status.
create or replace function internal.merged_status(p_stored text, p_stated text, p_implied text,
                                                  p_has_parcel boolean, p_is_snapshot boolean)
returns text
language sql immutable
as $$
    select case
        when p_is_snapshot and p_stated = 'shipped'
             and p_stored in ('out_for_delivery', 'delivered', 'returned') then p_stored
        when p_stated is not null then p_stated
        when p_has_parcel and coalesce(p_stored, 'pending') in ('pending', 'on_hold', 'processing')
             and coalesce(p_implied, 'pending') in ('pending', 'processing') then 'shipped'
        when internal.status_rank(p_implied) > internal.status_rank(p_stored) then p_implied
        else coalesce(p_stored, p_implied, 'processing')
    end;
$$;

create or replace function internal.add_new_orders()
returns void
language plpgsql
as $$
begin
    -- A real order that bears a demo order's number inherits nothing from it.
    delete from data.customer_order o using pg_temp.import_order n
     where o.code = n.code and o.is_demo
       and (o.email <> n.email or o.placed_at::date <> n.placed_at::date);

    with added as (
        insert into data.customer_order (number, email, customer_name, shipping_address, status,
            total, currency, placed_at, shipped_at, delivered_at, eta, source_updated_at)
        select number, email, customer_name, shipping_address,
               internal.merged_status(null, stated_status, implied_status, has_parcel, false),
               total, coalesce(currency, (select currency from data.shop)),
               placed_at, shipped_at, delivered_at, eta, updated_at
          from pg_temp.import_order n
         where not exists (select from data.customer_order where code = n.code)
            on conflict (code) do nothing
        returning id, code
    )
    update pg_temp.import_order n set id = added.id, is_new = true
      from added where added.code = n.code;

    update pg_temp.import_order n set id = o.id
      from data.customer_order o where o.code = n.code and not n.is_new;
end;
$$;

-- Drops news that is older than what is stored. Platforms count whole seconds, so of two
-- snapshots of one second the later is taken to be the one that is further along.
create or replace function internal.drop_outdated_orders()
returns void
language plpgsql
as $$
declare
    v_late int;
    v_repeated int;
begin
    perform from data.customer_order o join pg_temp.import_order n using (id)
      where n.updated_at is not null and not n.is_new
        for no key update of o;

    with dropped as (
        delete from pg_temp.import_order n using data.customer_order o
         where o.id = n.id and not n.is_new
           and (n.updated_at < coalesce(o.source_updated_at, o.shipped_at)
                or n.updated_at = o.source_updated_at and n.snapshot_of is not null
                   and (internal.status_rank(coalesce(n.stated_status, n.implied_status, o.status)),
                        (select count(distinct tracking_number)
                           from pg_temp.import_row where code = n.code))
                       <= (internal.status_rank(o.status),
                           (select count(*) from data.shipment
                             where order_id = o.id and reported_by = n.snapshot_of)))
        returning n.updated_at is distinct from o.source_updated_at as is_late
    )
    select count(*) filter (where is_late), count(*) filter (where not is_late)
      into v_late, v_repeated from dropped;
    update pg_temp.import_run
       set outdated = outdated + v_late, unchanged = unchanged + v_late + v_repeated;
end;
$$;

create or replace function internal.update_known_orders()
returns void
language plpgsql
as $$
begin
    -- Shopify has no status of its own, so what its snapshot implies is all that it can state.
    update pg_temp.import_order
       set stated_status = internal.merged_status(null, null, implied_status, has_parcel, true)
     where snapshot_of = 'shopify';
    -- An order stays shipped even if the platform does not know of its parcel.
    update pg_temp.import_order n set stated_status = null
     where snapshot_of is not null and stated_status in ('pending', 'processing')
       and exists (select from data.shipment where order_id = n.id and reported_by is null);

    with changed as (
        update data.customer_order o
           set (email, customer_name, shipping_address, status, total, currency, placed_at,
                shipped_at, delivered_at, eta, source_updated_at) = (
                m.email, m.customer_name, m.shipping_address, m.status, m.total, m.currency,
                m.placed_at, m.shipped_at, m.delivered_at, m.eta, m.source_updated_at)
          from (select s.id, n.code, coalesce(n.email, s.email) as email,
                       coalesce(n.customer_name, s.customer_name) as customer_name,
                       coalesce(n.shipping_address, s.shipping_address) as shipping_address,
                       internal.merged_status(s.status, n.stated_status, n.implied_status,
                                              n.has_parcel, n.snapshot_of is not null) as status,
                       coalesce(n.total, s.total) as total,
                       coalesce(n.currency, s.currency) as currency,
                       coalesce(n.placed_at, s.placed_at) as placed_at,
                       coalesce(n.shipped_at, s.shipped_at) as shipped_at,
                       coalesce(n.delivered_at, s.delivered_at) as delivered_at,
                       coalesce(n.eta, s.eta) as eta,
                       coalesce(n.updated_at, s.source_updated_at) as source_updated_at
                  from pg_temp.import_order n join data.customer_order s using (id)
                 where not n.is_new) m
         where o.id = m.id
           and (o.email, o.customer_name, o.shipping_address, o.status, o.total, o.currency,
                o.placed_at, o.shipped_at, o.delivered_at, o.eta, o.source_updated_at)
               is distinct from
               (m.email, m.customer_name, m.shipping_address, m.status, m.total, m.currency,
                m.placed_at, m.shipped_at, m.delivered_at, m.eta, m.source_updated_at)
        returning m.code
    )
    update pg_temp.import_order set is_changed = true where code in (select code from changed);
end;
$$;

-- A file that lists any of an order's items lists them all. Returns the known orders that changed.
create or replace function internal.merge_order_items()
returns setof text
language plpgsql
as $$
begin
    return query
    with given as (
        select n.id, n.code, n.is_new, i.*
          from pg_temp.import_order n, lateral (
               select row_number() over (order by row_no, ctid)::int as line_no,
                      count(*) over () as lines, item_sku as sku,
                      coalesce(item_name,
                               (select name from data.product where sku = item_sku),
                               item_sku) as name,
                      coalesce(item_quantity, 1) as quantity, item_price as price
                 from pg_temp.import_row
                where code = n.code and coalesce(item_name, item_sku) is not null) i
         where n.has_items
    ), fresh as (
        select * from given g
         where is_new or not exists (select from data.order_item
                                      where order_id = g.id and line_no = g.line_no)
    ), added as (
        insert into data.order_item (order_id, line_no, sku, name, quantity, price)
        select id, line_no, sku, name, quantity, price from fresh
    ), changed as (
        update data.order_item i
           set sku = g.sku, name = g.name, quantity = g.quantity, price = g.price
          from given g
         where not g.is_new and i.order_id = g.id and i.line_no = g.line_no
           and (i.sku, i.name, i.quantity, i.price)
               is distinct from (g.sku, g.name, g.quantity, g.price)
        returning g.code
    ), removed as (
        delete from data.order_item i using given g
         where not g.is_new and g.line_no = 1 and i.order_id = g.id and i.line_no > g.lines
        returning g.code
    )
    select code from fresh where not is_new
    union select code from changed union select code from removed;
end;
$$;

-- Parcels add up, whoever reports them. Returns the known orders that changed.
create or replace function internal.merge_shipments()
returns setof text
language plpgsql
as $$
begin
    return query
    with given as (
        select n.id, n.code, n.is_new, n.snapshot_of, p.*
          from pg_temp.import_order n, lateral (
               select tracking as tracking_number, min(carrier) as carrier,
                      -- One link cannot be right for several numbers.
                      min(tracking_url) filter (where tracking = tracking_number) as tracking_url
                 from pg_temp.import_row,
                      regexp_split_to_table(tracking_number, ' ?([;|\n]|,(?!\d{3}\M)) ?') tracking
                where code = n.code and tracking <> ''
                group by tracking) p
         where n.has_parcel
    ), fresh as (
        select * from given g
         where is_new or not exists (select from data.shipment
                                      where order_id = g.id and tracking_number = g.tracking_number)
    ), added as (
        insert into data.shipment (order_id, tracking_number, carrier, tracking_url, reported_by)
        select id, tracking_number, carrier, tracking_url, snapshot_of from fresh
            on conflict do nothing
    ), changed as (
        update data.shipment s
           set carrier = coalesce(g.carrier, s.carrier),
               tracking_url = coalesce(g.tracking_url, s.tracking_url)
          from given g
         where not g.is_new and s.order_id = g.id and s.tracking_number = g.tracking_number
           and (coalesce(g.carrier, s.carrier), coalesce(g.tracking_url, s.tracking_url))
               is distinct from (s.carrier, s.tracking_url)
        returning g.code
    ), withdrawn as (
        delete from data.shipment s using pg_temp.import_order n
         where s.order_id = n.id and s.reported_by = n.snapshot_of and not n.is_new
           and not exists (select from pg_temp.import_row
                            where code = n.code and strpos(tracking_number, s.tracking_number) > 0)
        returning n.code
    )
    select code from fresh where not is_new
    union select code from changed union select code from withdrawn;
end;
$$;

-- Autovacuum cannot see an import's uncommitted rows, so it may record many pages and no rows, and a
-- join planned on that is quadratic. An ANALYZE from within the import sees them, and its lock keeps
-- autovacuum away until the commit.
create or replace function internal.analyze_orders()
returns void
language plpgsql
as $$
begin
    if (select source = 'file' from pg_temp.import_run) then
        analyze data.customer_order, data.order_item, data.shipment;
    -- Batches come many in a row, and must not wait for a file's import.
    elsif (select added * 10 >= reltuples from pg_temp.import_run, pg_class
            where pg_class.oid = 'data.customer_order'::regclass) then
        analyze (skip_locked) data.customer_order, data.order_item, data.shipment;
    end if;
end;
$$;

-- Merges the next slice, and returns how many rows it had. Slices give progress to report and
-- bound the memory. The tables' statistics lag behind an import, and one scan a slice would make
-- it quadratic, so every join here is by index.
create or replace function internal.merge_some_orders()
returns bigint
language plpgsql
set enable_hashjoin = off set enable_mergejoin = off set enable_seqscan = off
set enable_bitmapscan = off set enable_material = off
as $$
declare
    v_from text collate "C";
    v_to text collate "C";
    v_changed text[];
begin
    select min(code), max(code) into v_from, v_to
      from (select code from pg_temp.import_row
             where code >= (select last_code from pg_temp.import_run)
             order by code limit 10000) slice;

    perform internal.gather_orders(v_from, v_to);
    perform internal.check_orders();
    perform internal.add_new_orders();
    if (select source = 'file' and added <= 10000 from pg_temp.import_run)
       and (select count(*) from pg_temp.import_order where is_new) >= 500 then
        perform internal.analyze_orders();
    end if;
    perform internal.drop_outdated_orders();
    perform internal.keep_promises();
    perform internal.update_known_orders();
    v_changed := array(select internal.merge_order_items() union select internal.merge_shipments());
    update pg_temp.import_order set is_changed = true where code = any (v_changed);

    update pg_temp.import_run r
       set (added, updated, unchanged, anonymous) = (
               select r.added + count(*) filter (where is_new),
                      r.updated + count(*) filter (where is_changed),
                      r.unchanged + count(*) filter (where not is_new and not is_changed),
                      r.anonymous + count(*) filter (where is_new and email is null)
                 from pg_temp.import_order),
           last_code = v_to || ' '; -- the least text after it
    if v_to < (select max(code) from pg_temp.import_row) then
        truncate pg_temp.import_order;
    end if;
    return (select count(*) from pg_temp.import_row where code between v_from and v_to);
end;
$$;

create or replace function internal.finish_orders()
returns void
language plpgsql
as $$
declare
    v_removed int := 0;
begin
    if (select replaces from pg_temp.import_run) then
        delete from data.customer_order o
         where not exists (select from pg_temp.import_row where code = o.code);
        get diagnostics v_removed = row_count;
    end if;
    update pg_temp.import_run
       set removed = v_removed,
           sample = (select coalesce(jsonb_agg(internal.order_summary(o) order by o.code), '[]')
                       from data.customer_order o
                      where code = any (array(select distinct code
                                                from (select code from pg_temp.import_row limit 40) r
                                               order by code limit 8)));
    perform internal.note_import(outdated, 'Left alone, as newer news of them is stored: %s.'),
            internal.note_import(anonymous, 'New orders without an e-mail address, '
                                            'which no customer can prove to be theirs: %s.')
       from pg_temp.import_run;
    -- Lookups should not have to wait for autovacuum to notice.
    if (select added > case source when 'file' then 10000 else 99 end from pg_temp.import_run) then
        perform internal.analyze_orders();
    end if;
end;
$$;
