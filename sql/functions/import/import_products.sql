-- Importing products: rows become variants, which are matched to the catalogue. See import.sql.

create or replace function internal.stage_products()
returns void
language plpgsql
as $$
begin
    create temp table import_row (
        row_no bigint, handle text, platform_id text, parent text, source_key text, type text,
        sku text, name text, option1 text, option2 text, option3 text,
        category text, specs text, description text, summary text, warranty text,
        price numeric, sale_price numeric, sale_starts date, sale_ends date,
        stock numeric, tracker text, available text, published boolean, status text
    ) on commit drop;

    create temp table import_product (
        place bigint generated always as identity,
        row_no bigint, source_key text, sku text, name text, category text, specs text,
        description text, warranty text, price numeric, stock numeric,
        is_available boolean, is_active boolean,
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

-- Shopify puts a product's text on the first row of its handle, and gives spare images rows of
-- their own. WooCommerce puts it on a "variable" row, which is not itself for sale.
create or replace function internal.gather_variants()
returns void
language plpgsql
as $$
declare
    -- A column called "In stock" holds either counts, or yes and no.
    v_available_counts boolean :=
        exists (select from pg_temp.import_row where available !~ '^(true|false|[01](\.0*)?)$');
    v_knows_tracking boolean := internal.import_column('tracker') is not null;
    -- "Warranty (years)" heads bare numbers.
    v_warranty_unit text := substring(lower(internal.import_column('warranty')), 'year|month|day');
begin
    create index on pg_temp.import_row (handle, row_no) where name is not null;
    create index on pg_temp.import_row (sku);
    create index on pg_temp.import_row (platform_id);
    analyze pg_temp.import_row;

    insert into pg_temp.import_product (row_no, source_key, sku, name, category, specs, description,
                                        warranty, price, stock, is_available, is_active)
    select r.row_no,
           coalesce(r.source_key, 'shopify:' || r.handle || coalesce('/' || x.options, ''),
                    case when x.is_woo then 'woocommerce:' || r.platform_id end),
           r.sku,
           case when r.handle is not null or f.name = coalesce(r.name, f.name)
                then coalesce(r.name, f.name) || coalesce(' - ' || x.options, '') else r.name end,
           case when x.is_woo then coalesce(r.category, f.category)
                when r.handle is not null then coalesce(r.type, f.type, r.category, f.category)
                else coalesce(r.category, r.type) end,
           coalesce(r.specs, case when r.handle is null then x.options end),
           case when x.is_woo then replace(x.description, '\n', E'\n') else x.description end,
           coalesce(r.warranty, f.warranty) || case
               when v_warranty_unit is null or coalesce(r.warranty, f.warranty) !~ '^[\d.,]+$' then ''
               when coalesce(r.warranty, f.warranty) = '1' then ' ' || v_warranty_unit
               else ' ' || v_warranty_unit || 's' end,
           case when r.sale_starts > current_date or r.sale_ends < current_date
                     or r.sale_price = 0 and r.price is not null
                then r.price else coalesce(r.sale_price, r.price) end,
           -- Shopify writes 0 for a product whose stock it does not track.
           case when not (v_knows_tracking and r.tracker is null and r.stock <= 0) is true
                then coalesce(r.stock, case when v_available_counts and r.available ~ '\d'
                                            then r.available::numeric end) end,
           case when r.status ~* '^(in.?stock|out.?of.?stock|sold.?out)$' then r.status ~* '^in'
                when r.available !~ '\d' or not v_available_counts then r.available ~ '^[t1]' end,
           coalesce(x.own_state and x.family_state, x.own_state, x.family_state)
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
               nullif(concat_ws(' / ', nullif(r.option1, 'Default Title'), r.option2, r.option3), '')
                   as options,
               coalesce(nullif(concat_ws(E'\n\n', r.summary, r.description), ''),
                        nullif(concat_ws(E'\n\n', f.summary, f.description), '')) as description,
               internal.is_on_sale(r.published, r.status) as own_state,
               internal.is_on_sale(f.published, f.status) as family_state) x
     where num_nonnulls(r.name, r.sku, r.option1, r.price, r.stock) > 0
       and (r.type ~* '^(variable|grouped)(,|$|-subscription)' and r.handle is null) is not true
     order by r.row_no, r.ctid;
    analyze pg_temp.import_product;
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
     where sku is not null and place not in (
           select min(place) from pg_temp.import_product
            group by upper(sku), source_key, name, price, stock, is_active);

    perform internal.refuse_import(max(row_no), 'sku', format(
                '“%s” is also in %s, with other values.',
                min(sku), lower(internal.import_place(min(row_no)))))
       from pg_temp.import_product
      where sku is not null
      group by upper(sku), source_key having count(*) > 1
      order by max(row_no) limit 1;

    update pg_temp.import_product v set source_key = v.source_key || '#' || nth
      from (select place, row_number() over (partition by source_key order by place) as nth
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

-- By SKU, then by the platform's key, then by name where neither contradicts it.
create or replace function internal.match_variants()
returns void
language plpgsql
as $$
begin
    update pg_temp.import_product v
       set id = (select id from data.product p where upper(p.sku) = upper(v.sku)
                  order by p.sku <> v.sku limit 1)
     where sku is not null;
    create index on pg_temp.import_product (id);

    update pg_temp.import_product v
       set id = (select min(id) from data.product p
                  where p.source_key = v.source_key
                    and not exists (select from pg_temp.import_product where id = p.id))
     where id is null and source_key is not null;

    create temp table import_namesake on commit drop as
    select v.place, v.row_no, v.name, p.id,
           dense_rank() over (partition by lower(v.name) order by v.place) as nth_variant,
           dense_rank() over (partition by lower(v.name) order by p.id) as nth_product
      from pg_temp.import_product v
      join data.product p on lower(p.name) = lower(v.name)
     where v.id is null and (v.sku is null or p.sku is null)
       and (v.source_key is null or p.source_key is null)
       and not exists (select from pg_temp.import_product where id = p.id);

    perform internal.refuse_import(min(row_no), 'name', format(
                '%s products are called “%s”. Add a column of SKUs.', max(nth_product), min(name)))
       from pg_temp.import_namesake
      group by lower(name) having max(nth_product) > max(nth_variant)
      order by min(row_no) limit 1;
    update pg_temp.import_product v set id = n.id
      from pg_temp.import_namesake n where n.place = v.place and nth_variant = nth_product;

    -- A real product that meets a demo product inherits nothing from it.
    with displaced as (
        delete from data.product p using pg_temp.import_product v
         where p.id = v.id and p.is_demo
           and (v.name <> p.name or v.source_key is not null or v.sku is not null and p.sku is null)
        returning p.id
    )
    update pg_temp.import_product set id = null where id in (select id from displaced);

    -- Stock lists often head the name "Description".
    update pg_temp.import_product set name = description, description = null
     where id is null and internal.import_column('name') is null and description ~ '^[^\n]{1,200}$';

    perform internal.refuse_import(row_no, case when sku is null then 'handle' else 'sku' end,
                                   format('no product has “%s”, and a new one needs a name.',
                                          coalesce(sku, source_key)))
       from (select * from pg_temp.import_product
              where id is null and name is null order by place limit 1) nameless;
end;
$$;

create or replace function internal.save_variants(p_replace boolean)
returns void
language plpgsql
as $$
declare
    v_sequence regclass := pg_get_serial_sequence('data.product', 'id');
begin
    update pg_temp.import_product v
       set source_key = coalesce(v.source_key, p.source_key),
           sku = case when upper(v.sku) = upper(p.sku) then p.sku else coalesce(v.sku, p.sku) end,
           name = coalesce(v.name, p.name), category = coalesce(v.category, p.category),
           specs = coalesce(v.specs, p.specs), description = coalesce(v.description, p.description),
           warranty = coalesce(v.warranty, p.warranty), price = coalesce(v.price, p.price),
           is_available = coalesce(v.is_available, p.is_available),
           is_active = coalesce(v.is_active, p_replace or p.is_active),
           is_changed = v.stock is not null and v.stock is distinct from p.stock
      from data.product p where p.id = v.id;

    with changed as (
        update data.product p
           set (source_key, sku, name, category, specs, description, warranty, price, is_available,
                is_active) = (v.source_key, v.sku, v.name, v.category, v.specs, v.description,
                              v.warranty, v.price, v.is_available, v.is_active)
          from pg_temp.import_product v
         where p.id = v.id
           and (p.source_key, p.sku, p.name, p.category, p.specs, p.description, p.warranty,
                p.price, p.is_available, p.is_active) is distinct from
               (v.source_key, v.sku, v.name, v.category, v.specs, v.description, v.warranty,
                v.price, v.is_available, v.is_active)
        returning p.id
    )
    update pg_temp.import_product set is_changed = true where id in (select id from changed);

    update pg_temp.import_product v set id = fresh.id, is_new = true
      from (select place, nextval(v_sequence) as id
              from pg_temp.import_product where id is null order by place) fresh
     where fresh.place = v.place;
    insert into data.product (id, source_key, sku, name, category, specs, description, warranty,
                              price, is_available, is_active) overriding system value
    select id, source_key, sku, name, category, specs, description, warranty, price,
           coalesce(is_available, true), coalesce(is_active, true)
      from pg_temp.import_product where is_new order by id;
end;
$$;

create or replace function internal.merge_products()
returns void
language plpgsql
as $$
declare
    v_run record;
    v_removed int := 0;
begin
    select * into v_run from pg_temp.import_run;
    perform internal.gather_variants();
    if not exists (select from pg_temp.import_product) then
        raise sqlstate 'PT422' using message = 'No row is a product that can be bought.';
    end if;
    perform internal.settle_repeated_variants();
    perform internal.match_variants();
    perform internal.save_variants(v_run.replaces);
    -- The ledger's joins, and lookups afterwards, need to know how large the catalogue now is.
    if (select count(*) from pg_temp.import_product) > 1000 then
        analyze data.product;
    end if;
    perform internal.count_stock(array_agg(id), array_agg(stock), 'import',
                                 coalesce(internal.staff_name(v_run.staff_id), 'command line'))
       from pg_temp.import_product where stock is not null and (is_new or is_changed);

    -- Hidden, not deleted: the stock ledger keeps their history.
    if v_run.replaces then
        update data.product p set is_active = false
         where is_active and not exists (select from pg_temp.import_product where id = p.id);
        get diagnostics v_removed = row_count;
    end if;

    update pg_temp.import_run
       set (added, updated, unchanged) = (
               select count(*) filter (where is_new), count(*) filter (where is_changed),
                      count(*) filter (where not is_new and not is_changed)
                 from pg_temp.import_product),
           removed = v_removed,
           sample = (select jsonb_agg(internal.product_summary(p) order by place)
                       from (select id, place from pg_temp.import_product order by place limit 8) v
                       join data.product p using (id));
    perform internal.note_import(count(*) filter (where not is_active),
                                 'Drafts, which customers will not be told of: %s.'),
            internal.note_import(count(*) filter (where is_new and price is null),
                                 'New products without a price: %s.')
       from pg_temp.import_product;
end;
$$;
