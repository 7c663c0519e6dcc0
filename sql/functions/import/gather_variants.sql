-- Importing products, first half: the file's rows become variants. See import.sql.

create or replace function internal.stage_products()
returns void
language plpgsql
as $$
begin
    create temp table import_row (
        row_no bigint, handle text, platform_id text, parent text, source_key text, type text,
        sku text, name text, family text, is_whole boolean,
        option1 text, option2 text, option3 text, option4 text, option5 text,
        option1_name text, option2_name text, option3_name text, option4_name text,
        option5_name text,
        category text, tags text, specs text, description text, summary text, warranty text,
        image_url text, variant_image text, url text, url_path text,
        price numeric, regular_price numeric, sale_price numeric, sale_starts date, sale_ends date,
        stock numeric, on_hand numeric, location text, stock_pool text, tracker text,
        available text, allows_backorder text, published boolean, status text
    ) on commit drop;

    create temp table import_product (
        place bigint generated always as identity,
        row_no bigint, source_key text, sku text, name text, family text, options jsonb,
        category text, tags text[], specs text, description text, warranty text,
        image_url text, url text, url_path text, price numeric, regular_price numeric,
        stock numeric, location text, stock_pool text,
        allows_backorder boolean, is_available boolean, is_active boolean, is_whole boolean,
        id bigint, is_new boolean default false, is_changed boolean default false
    ) on commit drop;
end;
$$;

-- Null if the file does not say.
create or replace function internal.is_on_sale(p_published boolean, p_status text)
returns boolean
language sql immutable
as $$
    select case
        when lower(p_status) in ('draft', 'archived', 'inactive', 'private', 'hidden', 'disabled',
                                 'discontinued', 'trash') then false
        when lower(p_status) in ('active', 'publish', 'published') then coalesce(p_published, true)
        else p_published
    end;
$$;

-- "Red / S"
create or replace function internal.option_values(p_options jsonb)
returns text
language sql immutable
as $$
    select string_agg(option ->> 'value', ' / ') from jsonb_array_elements(p_options) option;
$$;

-- Null if there are no values. Shopify gives a product without variants the option "Default Title".
create or replace function internal.options_of(p_names text[], p_values text[])
returns jsonb
language sql immutable
as $$
    select case when count(*) > 0 then coalesce(
               jsonb_agg(jsonb_build_object('name', name, 'value', replace(value, '\,', ',')))
                   filter (where value <> 'Default Title'), '[]') end
      from unnest(p_names, p_values) as option (name, value)
     where value is not null;
$$;

-- Tags stand one a line, or between commas. WooCommerce writes a comma inside a tag as "\,".
create or replace function internal.tags_of(p_cell text)
returns text[]
language sql immutable strict
as $$
    select array(
        select regexp_replace(btrim(tag), '\\([,;|])', '\1', 'g')
          from regexp_split_to_table(p_cell, case when p_cell ~ '\n' then '\n' else '(?<!\\)[,;|]' end)
               with ordinality as listed (tag, place)
         where tag ~ '\S' group by 1 order by min(place));
$$;

-- A price list may be divided by rows that hold only a heading, which then names the category. Such
-- a row could also be a product with no price, so it must be written like a heading, or the list
-- must start with one and have more.
create or replace function internal.take_out_headings()
returns void
language plpgsql
as $$
declare
    v_headings bigint[];
begin
    with listed as (
        select row_no, name, sku, coalesce(name, sku, category) as text,
               num_nonnulls(name, sku, category) = 1
                   and num_nonnulls(handle, type, option1, option2, option3, specs, description,
                                    price, sale_price, stock, on_hand, available) = 0 as is_bare,
               lead(num_nonnulls(price, sale_price, stock, on_hand, available) > 0)
                   over (order by row_no) as heads_figures,
               row_no - lag(row_no) over (order by row_no) as step
          from pg_temp.import_row
         where (select findings ->> 'unit' from pg_temp.import_run) = 'Row'
    ), bare as (
        select * from listed l
         where is_bare and heads_figures
           and not exists (select from data.product p where lower(p.name) = lower(l.name))
           and not exists (select from data.product p where upper(p.sku) = upper(l.sku))
    )
    select array_agg(row_no order by row_no) into v_headings
      from bare
     where name is null and sku is null
        or (sku is null or sku !~ '\d')
           and (text = upper(text) and text !~ '\d' or text ~ '^[-=*#]|:$' or step > 1
                or (select count(*) > 1 and bool_or(step is null) from bare));
    if v_headings is null then
        return;
    end if;

    update pg_temp.import_row r
       set category = (select btrim(coalesce(name, sku, category), '-=*#: ') from pg_temp.import_row
                        where row_no = v_headings[width_bucket(r.row_no, v_headings)])
     where category is null and type is null and row_no <> all (v_headings);
    delete from pg_temp.import_row where row_no = any (v_headings);
    perform internal.note_import(cardinality(v_headings),
                                 'Rows read as the headings of categories, not as products: %s.');
end;
$$;

-- Picks the stock column. Available stock is preferred to stock on hand, which includes reserved
-- goods.
create or replace function internal.settle_stock_columns()
returns void
language plpgsql
as $$
begin
    -- A column called "In stock" or "Available" holds either counts, or yes and no.
    if exists (select from pg_temp.import_row
                where available !~ '^(true|false|[01](\.0*)?)$'
                   or available ~ '\d' and (select internal.import_column('available')) ~* 'available'
                      and num_nonnulls(on_hand, location) > 0) then
        update pg_temp.import_row set stock = coalesce(stock, available::numeric), available = null
         where available ~ '\d';
    end if;
    update pg_temp.import_row set stock = on_hand where stock is null and on_hand is not null;
    -- Shopify writes 0 for a product whose stock it does not track.
    update pg_temp.import_row set stock = null
     where tracker is null and stock <= 0 and (select internal.import_column('tracker')) is not null;
end;
$$;

-- Shopify puts a product's text on the first row of its handle, and gives spare images rows of
-- their own. WooCommerce puts it on a "variable" row, which is not itself for sale. Either is `f`.
create or replace function internal.gather_variants()
returns void
language plpgsql
as $$
declare
    -- "Warranty (years)" heads bare numbers.
    v_warranty_unit text := substring(lower(internal.import_column('warranty')), 'year|month|day');
    -- In a plain sheet the header names the option.
    v_headers text[] := array(
        select case when header ~* '^(option|attribute|variants\.)' then 'Option' else header end
          from generate_series(1, 5) n, internal.import_column('option' || n) header order by n);
    v_knows_sales boolean := coalesce(internal.import_column('sale_price'),
                                      internal.import_column('regular_price')) is not null;
begin
    create index on pg_temp.import_row (handle, row_no) where name is not null;
    create index on pg_temp.import_row (sku);
    create index on pg_temp.import_row (platform_id);
    analyze pg_temp.import_row;

    insert into pg_temp.import_product (
        row_no, source_key, sku, name, family, options, category, tags, specs, description, warranty,
        image_url, url, url_path, price, regular_price, stock, location, stock_pool,
        allows_backorder, is_available, is_active, is_whole)
    select r.row_no,
           coalesce(r.source_key, 'shopify:' || r.handle || coalesce('/' || y.option_values, ''),
                    case when x.is_woo then 'woocommerce:' || r.platform_id end),
           r.sku, coalesce(r.name, f.name, r.family),
           coalesce(r.family, case when r.handle is null then f.name
                                   when y.option_values is not null then coalesce(r.name, f.name) end),
           case when not y.describes then x.options end,
           case when x.is_woo then coalesce(r.category, f.category)
                when r.handle is not null then coalesce(r.type, f.type, r.category, f.category)
                else coalesce(r.category, r.type) end,
           internal.tags_of(coalesce(r.tags, f.tags)),
           -- WooCommerce's attributes that no variation chooses between are specifications.
           coalesce(r.specs, case when x.is_woo then (
               select string_agg(concat(a ->> 'name', ': ', a ->> 'value'), E'\n')
                 from jsonb_array_elements(case when y.describes then x.options else
                          internal.options_of(x.family_names, array[f.option1, f.option2, f.option3,
                                                                    f.option4, f.option5]) end) a
                where y.describes
                   or not coalesce(x.options, '[]') @> jsonb_build_array(a - 'value')) end),
           nullif(case when r.handle is null
                       then concat_ws(E'\n', f.summary, f.description, r.summary, r.description)
                       else concat_ws(E'\n', coalesce(r.summary, f.summary),
                                      coalesce(r.description, f.description)) end, ''),
           coalesce(r.warranty, f.warranty) || case
               when v_warranty_unit is null or coalesce(r.warranty, f.warranty) !~ '^[\d.,]+$' then ''
               when coalesce(r.warranty, f.warranty) = '1' then ' ' || v_warranty_unit
               else ' ' || v_warranty_unit || 's' end,
           -- Beside a Shopify variant stands the product's next picture, not the variant's.
           coalesce(r.variant_image, case when r.handle is not null then f.image_url end,
                    r.image_url, f.image_url),
           coalesce(r.url, f.url),
           substring(coalesce(r.url_path, '/products/' || r.handle, case when x.is_woo then
               '/?post_type=product&p=' || case when r.type !~* 'variation' then r.platform_id
                   else coalesce(f.platform_id, substring(r.parent from '^id:(.*)')) end end)
               from '^/\S*$'),
           x.price,
           -- The price itself stands for "no sale", since null would leave what is stored.
           case when v_knows_sales then greatest(r.regular_price, r.price, x.price) end,
           case when r.stock_pool = 'parent' then f.stock else r.stock end, r.location,
           case when r.stock_pool = 'parent' then 'woocommerce:' || coalesce(f.platform_id, f.sku)
                when r.stock_pool is not null then r.stock_pool
                when x.is_woo and r.stock is not null then '' end,
           case when x.backorder ~ '^(true|false|0|1)$' then x.backorder::boolean end,
           case when r.status ~* '^(in.?stock|out.?of.?stock|sold.?out)$' then r.status ~* '^in'
                else r.available ~ '^[t1]' end,
           coalesce(x.own_state and x.family_state, x.own_state, x.family_state),
           r.is_whole is true
      from pg_temp.import_row r
      left join lateral (
               (select * from pg_temp.import_row
                 where handle = r.handle and name is not null
                 order by row_no > r.row_no, abs(row_no - r.row_no) limit 1)
               union all
               (select * from pg_temp.import_row
                 where r.type ~* 'variation'
                   and (sku = r.parent or platform_id = substring(r.parent from '^id:(.*)'))
                 limit 1)
               limit 1) f on true,
           lateral (select
               r.type ~* '^(simple|variation|external|subscription|bundle|composite)'
                   and r.handle is null as is_woo,
               array[f.option1_name, f.option2_name, f.option3_name, f.option4_name, f.option5_name]
                   as family_names,
               internal.options_of(
                   array[coalesce(r.option1_name, f.option1_name, v_headers[1]),
                         coalesce(r.option2_name, f.option2_name, v_headers[2]),
                         coalesce(r.option3_name, f.option3_name, v_headers[3]),
                         coalesce(r.option4_name, f.option4_name, v_headers[4]),
                         coalesce(r.option5_name, f.option5_name, v_headers[5])],
                   array[r.option1, r.option2, r.option3, r.option4, r.option5]) as options,
               case when r.sale_starts > current_date or r.sale_ends < current_date
                         or r.sale_price = 0 and r.price is not null
                    then r.price else coalesce(r.sale_price, r.price) end as price,
               case when r.stock_pool = 'parent' then coalesce(f.allows_backorder, r.allows_backorder)
                    else r.allows_backorder end as backorder,
               internal.is_on_sale(r.published, r.status) as own_state,
               internal.is_on_sale(f.published, f.status) as family_state
               offset 0) x,
           lateral (select internal.option_values(x.options) as option_values,
                           (x.is_woo and r.type !~* 'variation') is true as describes
                    offset 0) y
     where num_nonnulls(r.name, r.sku, r.option1, r.price, r.stock) > 0
       and (r.type ~* '^(variable|grouped)(,|$|-subscription)' and r.handle is null) is not true
     order by r.row_no, r.ctid;

    -- In a plain sheet, rows of one name with different options are one product's variants.
    update pg_temp.import_product set family = name
     where family is null and options <> '[]' and lower(name) in (
           select lower(name) from pg_temp.import_product
            group by 1 having count(distinct options) > 1);
    analyze pg_temp.import_product;
end;
$$;

-- A variant that has a row for each location has their sum in stock.
create or replace function internal.add_up_locations()
returns void
language plpgsql
as $$
declare
    v_count bigint;
begin
    create temp table import_stocked on commit drop as
    select min(place) as place, array_agg(place) as places, sum(stock) as stock
      from pg_temp.import_product
     where location is not null
     group by upper(sku), source_key, case when sku is null then lower(name) end, options
    having count(*) > 1 and count(distinct lower(location)) = count(*);
    get diagnostics v_count = row_count;

    update pg_temp.import_product v set stock = s.stock
      from pg_temp.import_stocked s where s.place = v.place;
    delete from pg_temp.import_product
     where place in (select unnest(array_remove(places, place)) from pg_temp.import_stocked);
    perform internal.note_import(v_count, 'Products whose stock is the sum of several locations: %s.');
end;
$$;

-- Leaves each SKU and each key on one variant only.
create or replace function internal.settle_repeated_variants()
returns void
language plpgsql
as $$
declare
    v_shared bigint;
begin
    delete from pg_temp.import_product
     where place in (select unnest((array_agg(place order by place))[2:])
                       from pg_temp.import_product where sku is not null
                      group by upper(sku), source_key, name, options, price, stock, is_active);

    perform internal.refuse_import(max(row_no), 'sku', format(
                '“%s” is also in %s, with other values.',
                min(sku), lower(internal.import_place(min(row_no)))))
       from pg_temp.import_product
      where sku is not null
      group by upper(sku), source_key having count(*) > 1
      order by max(row_no) limit 1;

    update pg_temp.import_product v set source_key = v.source_key || '#' || nth
      from (select place, row_number() over (partition by source_key order by sku, place) as nth
              from pg_temp.import_product where source_key is not null) r
     where r.place = v.place and nth > 1;

    -- Shopify lets different variants share an SKU. It stays with the one that has it already.
    update pg_temp.import_product v set sku = null
      from (select place, row_number() over (partition by upper(n.sku) order by p.id, place) as nth
              from pg_temp.import_product n
              left join data.product p using (sku, source_key)
             where n.sku is not null) r
     where r.place = v.place and nth > 1;
    get diagnostics v_shared = row_count;
    perform internal.note_import(v_shared, 'Loaded without their SKU, as another variant has it: %s.');
end;
$$;
