-- Importing products, second half: variants are matched to the catalogue and saved. See import.sql.

-- Pairs variants and products of one name by what else they have in common, and never by their
-- order, which a spreadsheet changes. A pair is made when each is the other's one best fit.
create or replace function internal.match_namesakes()
returns void
language plpgsql
as $$
begin
    create temp table import_namesake on commit drop as
    select v.place, v.row_no, v.name, p.id,
           16 * (p.options = v.options or p.specs = internal.option_values(v.options) is true)::int
           + 8 * (v.specs is null or v.specs = p.specs is true)::int
           + 4 * (v.description is null or v.description = p.description is true)::int
           + 2 * (v.price is null or v.price = p.price is true)::int
           + (v.stock is null or v.stock = p.stock is true)::int as fit
      from (select place, row_no, name, sku, source_key, coalesce(options, '[]') as options, specs,
                   description, price, stock
              from pg_temp.import_product where id is null) v,
           lateral (select * from data.product p where lower(p.name) = lower(v.name)
                    union
                    select * from data.product p where lower(p.family) = lower(v.name)) p
     where (v.sku is null or p.sku is null) and (v.source_key is null or p.source_key is null)
       and (v.options = '[]' or p.options = '[]' or
            array(select lower(o ->> 'value') from jsonb_array_elements(v.options) o order by 1) =
            array(select lower(o ->> 'value') from jsonb_array_elements(p.options) o order by 1))
       and not exists (select from pg_temp.import_product where id = p.id);

    loop
        with best as (
            select *, count(*) over (partition by place) as products,
                   count(*) over (partition by id) as variants,
                   dense_rank() over (partition by lower(name) order by place) as nth_variant,
                   dense_rank() over (partition by lower(name) order by id) as nth_product
              from (select *, rank() over (partition by place order by fit desc) as for_variant,
                           rank() over (partition by id order by fit desc) as for_product
                      from pg_temp.import_namesake) ranked
             where for_variant = 1 and for_product = 1
        ), paired as (
            update pg_temp.import_product v set id = b.id
              from best b
             where b.place = v.place
               -- Among identical variants and identical products, any pairing is right.
               and (products = 1 and variants = 1
                    or fit = 31 and products = variants and nth_variant = nth_product)
            returning v.place, v.id
        )
        delete from pg_temp.import_namesake
         where ctid in (select n.ctid from pg_temp.import_namesake n join paired using (place)
                        union
                        select n.ctid from pg_temp.import_namesake n join paired using (id));
        exit when not found;
    end loop;

    perform internal.refuse_import(min(row_no), 'name', format(
                '%s products are called “%s”. Add a column of SKUs, or read the column that tells '
                'them apart as an option.', count(distinct id), min(name)))
       from pg_temp.import_namesake
      group by lower(name) having count(distinct id) > 1
      order by min(row_no) limit 1;
    -- A lone product that has gained variants becomes the first of them.
    update pg_temp.import_product v set id = n.id
      from (select distinct on (id) id, place from pg_temp.import_namesake order by id, place) n
     where n.place = v.place;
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

    perform internal.match_namesakes();

    -- An imported product that matches a demo product inherits nothing from it.
    with displaced as (
        delete from data.product p using pg_temp.import_product v
         where p.id = v.id and p.is_demo
           and (v.name <> p.name or v.source_key is not null or v.sku is not null and p.sku is null)
        returning p.id
    )
    update pg_temp.import_product set id = null where id in (select id from displaced);

    -- Stock lists often head the name "Description".
    update pg_temp.import_product set name = description, description = null
     where id is null and (select internal.import_column('name')) is null
       and length(description) between 1 and 200 and description !~ '\n';

    perform internal.refuse_import(row_no, case when sku is null then 'handle' else 'sku' end,
                                   format('no product has “%s”, and a new one needs a name.',
                                          coalesce(sku, source_key, category)))
       from (select * from pg_temp.import_product
              where id is null and name is null order by place limit 1) nameless;
end;
$$;

-- Fills in what the file does not say from what is stored.
create or replace function internal.complete_variants(p_replace boolean)
returns void
language plpgsql
as $$
declare
    v_shop text := (select web_address from data.shop);
begin
    update pg_temp.import_product v
       set source_key = coalesce(v.source_key, p.source_key),
           sku = case when upper(v.sku) = upper(p.sku) then p.sku else coalesce(v.sku, p.sku) end,
           name = coalesce(v.name, p.name), price = coalesce(v.price, p.price),
           warranty = coalesce(v.warranty, p.warranty),
           -- Release 0.1.0 kept a variant's options as its specifications.
           specs = coalesce(v.specs, nullif(p.specs, internal.option_values(v.options))),
           is_available = coalesce(v.is_available, p.is_available),
           is_active = coalesce(v.is_active, p_replace or p.is_active),
           is_changed = v.stock is not null and v.stock is distinct from p.stock
      from data.product p where p.id = v.id;

    update pg_temp.import_product v
       set family = coalesce(v.family, case when v.options is distinct from '[]' then p.family end),
           options = coalesce(v.options, p.options), category = coalesce(v.category, p.category),
           tags = coalesce(v.tags, p.tags), description = coalesce(v.description, p.description),
           image_url = coalesce(v.image_url, p.image_url), url_path = coalesce(v.url_path, p.url_path),
           url = coalesce(v.url, nullif(p.url, v_shop || p.url_path)),
           -- A new price ends a sale, unless the file says that it goes on.
           regular_price = coalesce(v.regular_price,
                                    case when v.price = p.price then p.regular_price end),
           stock_pool = coalesce(v.stock_pool, p.stock_pool),
           allows_backorder = coalesce(v.allows_backorder, p.allows_backorder)
      from data.product p where p.id = v.id and not v.is_whole;

    update pg_temp.import_product
       set name = case when lower(name) = lower(family)
                       then concat_ws(' - ', name, internal.option_values(options)) else name end,
           options = coalesce(options, '[]'), tags = coalesce(tags, '{}'),
           url = coalesce(url, v_shop || url_path), stock_pool = nullif(stock_pool, ''),
           regular_price = case when regular_price > price then regular_price end,
           allows_backorder = coalesce(allows_backorder, false),
           is_available = coalesce(is_available, true), is_active = coalesce(is_active, true);
end;
$$;

create or replace function internal.save_variants()
returns void
language plpgsql
as $$
declare
    v_sequence regclass := pg_get_serial_sequence('data.product', 'id');
    v_columns text := 'source_key, sku, name, family, options, category, tags, specs, description, '
                      'warranty, image_url, url, url_path, price, regular_price, stock_pool, '
                      'allows_backorder, is_available, is_active';
begin
    execute format($sql$
        with changed as (
            update data.product p set (%1$s) = (%3$s)
              from pg_temp.import_product v
             where p.id = v.id and (%2$s) is distinct from (%3$s)
            returning p.id
        )
        update pg_temp.import_product set is_changed = true where id in (select id from changed)
    $sql$, v_columns, regexp_replace(v_columns, '\m', 'p.', 'g'),
           regexp_replace(v_columns, '\m', 'v.', 'g'));

    update pg_temp.import_product v set id = fresh.id, is_new = true
      from (select place, nextval(v_sequence) as id
              from pg_temp.import_product where id is null order by place) fresh
     where fresh.place = v.place;
    execute format('insert into data.product (id, %1$s) overriding system value '
                   'select id, %1$s from pg_temp.import_product where is_new order by id', v_columns);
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
    perform internal.take_out_headings();
    perform internal.settle_stock_columns();
    perform internal.gather_variants();
    if not exists (select from pg_temp.import_product) then
        raise sqlstate 'PT422' using message = 'No row is a product that can be bought.';
    end if;
    perform internal.add_up_locations();
    perform internal.settle_repeated_variants();
    perform internal.match_variants();
    perform internal.complete_variants(v_run.replaces);
    perform internal.save_variants();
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
                                 'New products without a price: %s.'),
            internal.note_import(count(*) filter (where url is null and url_path is not null),
                                 'Products that will have a link once Settings has the shop''s web '
                                 'address: %s.')
       from pg_temp.import_product;
end;
$$;
