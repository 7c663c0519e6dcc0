-- Importing orders: rows are grouped by order number, and merged into what is stored. See import.sql.

create or replace function internal.stage_orders()
returns void
language plpgsql
as $$
begin
    create temp table import_row (
        row_no bigint, number text, email text, customer_name text, first_name text, last_name text,
        status text, fulfillment_status text, financial_status text, total numeric, currency text,
        placed_at timestamptz, shipped_at timestamptz, delivered_at timestamptz,
        cancelled_at timestamptz, updated_at timestamptz, eta date, snapshot_of text,
        shipping_address text, address2 text, city text, region text, postcode text, country text,
        tracking_number text, carrier text, tracking_url text,
        item_name text, item_sku text, item_quantity numeric, item_price numeric,
        -- As in data.customer_order.
        code text collate "C" generated always as (
            upper(regexp_replace(number, '[^[:alnum:]]', '', 'g'))) stored
    ) on commit drop;

    -- The orders of the slice in hand.
    create temp table import_order (
        code text collate "C" primary key, number text, email text, customer_name text,
        shipping_address text, total numeric, currency text,
        placed_at timestamptz, shipped_at timestamptz, delivered_at timestamptz, eta date,
        updated_at timestamptz, snapshot_of text,
        stated_status text,  -- the file says so outright
        implied_status text, -- it follows from payment, fulfilment or dates
        has_parcel boolean, has_items boolean, is_doubtful boolean,
        id bigint, is_new boolean default false, is_changed boolean default false
    ) on commit drop;
end;
$$;

-- A carrier's list of parcels may leave out the shop's prefix, as customers do.
create or replace function internal.complete_order_numbers()
returns void
language plpgsql
as $$
begin
    if internal.import_column('tracking_number') is not null
       and coalesce(internal.import_column('email'), internal.import_column('total')) is null then
        update pg_temp.import_row r
           set number = coalesce((select number from data.customer_order
                                   where id = (select internal.find_order(r.number))), number)
         where not exists (select from data.customer_order where code = r.code);
    end if;
end;
$$;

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

create or replace function internal.implied_status(p_payment text, p_fulfillment text,
    p_cancelled_at timestamptz, p_shipped_at timestamptz, p_delivered_at timestamptz)
returns text
language sql immutable
as $$
    select case
        when p_cancelled_at is not null or p_payment = 'voided' then 'cancelled'
        when p_payment = 'refunded' then 'refunded'
        when p_fulfillment not in ('pending', 'processing') then p_fulfillment
        when p_delivered_at is not null then 'delivered'
        when p_shipped_at is not null and p_fulfillment is null then 'shipped'
        when p_payment in ('pending', 'unpaid') then 'pending'
        when p_payment in ('expired', 'failed') then 'failed'
        when coalesce(p_payment, p_fulfillment) is not null then 'processing'
    end;
$$;

-- What is only implied never moves an order back, so an old export undoes nothing. Nor does a
-- platform that knows no later status than "shipped".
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

-- An order whose rows differ in status, as split shipments do, is as far along as the slowest.
-- Where every row's total is that of its own item, the order's is their sum.
create or replace function internal.gather_orders(p_from text, p_to text)
returns void
language plpgsql
as $$
begin
    insert into pg_temp.import_order
    select code, min(number), min(lower(email)),
           coalesce(min(customer_name), min(nullif(concat_ws(' ', first_name, last_name), ''))),
           min(concat_ws(E'\n', shipping_address, address2,
                         nullif(concat_ws(' ', city, region, postcode), ''), country))
               filter (where shipping_address is not null),
           case when bool_and(is_line_total) then sum(total) else min(total) end,
           min(currency), min(placed_at), max(shipped_at), max(delivered_at), max(eta),
           max(updated_at), min(snapshot_of),
           (internal.order_statuses())[min(internal.status_rank(status))],
           internal.implied_status(
               min(lower(financial_status)),
               (internal.order_statuses())[min(internal.status_rank(fulfillment_status))],
               min(cancelled_at), max(shipped_at), max(delivered_at)),
           count(tracking_number) > 0, count(coalesce(item_name, item_sku)) > 0,
           min(number) <> max(number) or min(lower(email)) <> max(lower(email))
               or min(total) <> max(total) and not bool_and(is_line_total)
               or min(updated_at) <> max(updated_at)
      from pg_temp.import_row,
           lateral (select (total = coalesce(item_quantity, 1) * item_price
                            and snapshot_of is null) is true as is_line_total) line
     where code between p_from and p_to
     group by code;
end;
$$;

create or replace function internal.check_orders()
returns void
language plpgsql
as $$
begin
    perform internal.refuse_import(r.row_no, 'number',
                                   format('“%s” is not an order number.', left(r.number, 60)))
       from pg_temp.import_order o join pg_temp.import_row r using (code)
      where o.code = '' or length(o.number) > 64
         or o.snapshot_of is null and o.number ~ '\n| .* .* '; -- a footer, not a number

    perform internal.refuse_import(b.row_no, field, format(
                'order %s has “%s” here, but “%s” in %s.', a.number, theirs, ours,
                lower(internal.import_place(a.row_no))))
       from pg_temp.import_order o
       join pg_temp.import_row a using (code)
       join pg_temp.import_row b on b.code = a.code and b.row_no > a.row_no,
            lateral (values
                ('number', upper(ltrim(a.number, '# ')), upper(ltrim(b.number, '# '))),
                ('updated_at', a.updated_at::text, b.updated_at::text),
                ('email', lower(a.email), lower(b.email)),
                ('total', trim_scale(a.total)::text, trim_scale(b.total)::text)
            ) as pair (field, ours, theirs)
      where o.is_doubtful and ours <> theirs;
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

-- Autovacuum cannot see an import's rows, so it may record many pages and no rows, and a join
-- planned on that is quadratic. This sees them, and its lock keeps autovacuum off until the end.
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
