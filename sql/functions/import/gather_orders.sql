-- Importing orders, first half: the file's rows are grouped by order number. See import.sql.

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
