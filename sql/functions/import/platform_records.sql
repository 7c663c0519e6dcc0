-- Storing a platform's records, which fcgi-app/intake/import/platform.h describes. In one
-- transaction they are screened, their rows go through the import engine, and they are linked.

create or replace function intake.begin_platform_import(p_kind text, p_platform text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.begin_import(p_kind, p_platform, null, false);
$$;

create or replace function internal.record_rows(p_records jsonb)
returns table (record jsonb, plain jsonb)
language sql immutable rows 100
as $$
    select r - 'rows', plain
      from jsonb_array_elements(p_records) r, jsonb_array_elements(r -> 'rows') plain;
$$;

-- The engine knows a product by its SKU first, but on a platform an SKU may be shared, or pass from
-- one variant to another. Returns the rows, each with its SKU only if that will lead to it.
create or replace function internal.screen_products(p_platform text, p_records jsonb)
returns jsonb
language plpgsql
as $$
begin
    create temp table platform_row on commit drop as
    select (record ->> 'id')::bigint as record_id, plain - 'shelf' as plain,
           plain ->> 'source_key' as source_key, upper(btrim(plain ->> 'sku')) as sku,
           (select max(id) from data.product where source_key = plain ->> 'source_key') as id
      from internal.record_rows(p_records);

    -- Shopify's exports have no ids, so what came from one is found again by its name.
    update data.product p set source_key = null
      from (select distinct lower(plain ->> 'name') as name from pg_temp.platform_row) r
     where (lower(p.family) = r.name or lower(p.name) = r.name)
       and p.source_key ^@ (p_platform || ':') and p.source_key !~ ':\d+$';

    update data.product p set sku = null
      from pg_temp.platform_row r
     where upper(p.sku) = r.sku and p.id is distinct from r.id
       and (exists (select from pg_temp.platform_row where id = p.id and sku is distinct from r.sku)
            or r.id is not null
               and not exists (select from data.platform_variant where product_id = p.id));

    with taken as (
        update pg_temp.platform_row r set plain = plain - 'sku'
          from data.product p join data.platform_variant v on v.product_id = p.id
         where upper(p.sku) = r.sku and p.id is distinct from r.id
        returning r.id, r.record_id, v.record_id as rival
    )
    -- The product that holds the SKU may just have been deleted or renamed, so both are read again.
    insert into data.platform_wish (resource, id)
    select resource, unnest(array[rival, record_id])
      from taken, data.platform_cursor where id is null and resource = 'products';

    return (select jsonb_agg(plain) from pg_temp.platform_row);
end;
$$;

-- Returns {records, rows}: what is not older than what is stored, and its rows for the engine.
-- What was just read from the platform cannot be old, even if it changed twice in one second.
create or replace function intake.screen_records(
    p_platform text, p_resource text, p_records jsonb, p_is_fresh boolean)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    if p_resource = 'orders' then
        return jsonb_build_object('records', p_records, 'rows', (
            select jsonb_agg(case when p_is_fresh then plain - 'updated_at' else plain end)
              from internal.record_rows(p_records)));
    end if;
    if not p_is_fresh then
        select coalesce(jsonb_agg(r), '[]') into p_records from jsonb_array_elements(p_records) r
         where not exists (
               select from internal.record_rows(jsonb_build_array(r))
                 join data.product p on p.source_key = plain ->> 'source_key'
                 join data.platform_variant v on v.product_id = p.id
                where v.changed_at > (r ->> 'changed_at')::timestamptz);
    end if;
    return jsonb_build_object('records', p_records,
                              'rows', internal.screen_products(p_platform, p_records));
end;
$$;

create or replace function internal.link_orders(p_platform text, p_records jsonb, p_is_fresh boolean)
returns void
language plpgsql
set enable_hashjoin = off set enable_mergejoin = off set enable_seqscan = off
set enable_material = off set jit = off
as $$
begin
    with given as (
        select p_platform || ':' || (record ->> 'id') as platform_key,
               upper(regexp_replace(plain ->> 'number', '[^[:alnum:]]', '', 'g')) collate "C" as code,
               (plain ->> 'updated_at')::timestamptz as updated_at,
               substring(record ->> 'paid', '^\d+\.?\d*$')::numeric as paid,
               (select coalesce(sum(substring(amount, '^-?(\d+\.?\d*)$')::numeric), 0)
                  from jsonb_array_elements_text(record -> 'refunds') amount) as refunded,
               record -> 'refunds_itself' = 'true' is true as refunds_itself
          from internal.record_rows(p_records)
    ), renumbered as (
        -- As a join, this would read every order for each page.
        delete from data.customer_order
         where p_is_fresh and platform_key = any (array(select platform_key from given))
           and code <> all (array(select code from given))
    )
    update data.customer_order o
       set (platform_key, source_updated_at, paid, refunded, refunds_itself) =
           (g.platform_key, g.updated_at, g.paid, g.refunded, g.refunds_itself)
      from given g
     where o.code = g.code and (p_is_fresh or o.source_updated_at = g.updated_at)
       and (o.platform_key, o.source_updated_at, o.paid, o.refunded, o.refunds_itself)
           is distinct from (g.platform_key, g.updated_at, g.paid, g.refunded, g.refunds_itself);

    -- A refund made by hand ends the task. One with the task's own mark does not, since the gateway
    -- may never have paid it.
    perform internal.finish_task(t.id)
       from data.platform_task t
       join data.customer_order o on o.id = t.order_id
       join jsonb_array_elements(p_records) r on o.platform_key = p_platform || ':' || (r ->> 'id')
      where t.status = 'todo' and t.kind = 'refund' and o.refunded >= t.refunded_before + t.amount
        and strpos(r ->> 'refund_notes', internal.task_mark(t)) = 0;
end;
$$;

-- Hidden, not deleted: the stock ledger keeps their history.
create or replace function internal.retire_variants(p_products bigint[])
returns void
language sql
as $$
    delete from data.platform_variant where product_id = any (p_products);
    update data.product set is_active = false where id = any (p_products) and is_active;
    update data.platform_task set status = 'dropped', ended_at = now()
     where product_id = any (p_products) and status in ('sending', 'todo');
$$;

create or replace function internal.link_products(p_records jsonb)
returns void
language plpgsql
as $$
begin
    create temp table platform_shelf on commit drop as
    select distinct on (p.id) p.id as product_id, (record ->> 'id')::bigint as record_id,
           (record ->> 'changed_at')::timestamptz as changed_at,
           case when is_tracked then plain #>> '{shelf,holder}' end as holder,
           case when is_tracked then coalesce(count, 0) end as count
      from internal.record_rows(p_records),
           lateral (select id, stock from data.product where source_key = plain ->> 'source_key'
                     order by id desc limit 1) p,
           lateral (select substring(plain #>> '{shelf,count}', '^-?\d{1,11}\.?\d*$')::numeric) c (count),
           -- Shopify writes 0 or less for a product whose stock it does not track.
           lateral (select coalesce((plain #> '{shelf,is_tracked}')::boolean,
                                    count > 0 or count is not null and p.stock is not null))
               t (is_tracked);

    perform internal.retire_variants(array_agg(v.product_id))
       from jsonb_array_elements(p_records) r
       join data.platform_variant v on v.record_id = (r ->> 'id')::bigint
      where r -> 'is_partial' is distinct from 'true'
        and not exists (select from pg_temp.platform_shelf where product_id = v.product_id);
    perform internal.take_platform_counts();
end;
$$;

create or replace function intake.link_records(
    p_platform text, p_resource text, p_records jsonb, p_is_fresh boolean)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    case p_resource
        when 'orders' then perform internal.link_orders(p_platform, p_records, p_is_fresh);
        when 'products' then perform internal.link_products(p_records);
    end case;
end;
$$;

-- Notes that these records were read. `p_refusal` says why they could not be stored, if so.
create or replace function intake.note_records(p_resource text, p_ids jsonb, p_refusal text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    insert into data.platform_record as r (resource, id, refusal)
    select distinct p_resource, id::bigint, p_refusal from jsonb_array_elements_text(p_ids) id
        on conflict (resource, id) do update set refusal = excluded.refusal
     where r.refusal is distinct from excluded.refusal;
$$;

-- Removes what the platform no longer has, and returns whether we had any of it. An order stays if it
-- is too old for the platform to show, or if several of ours have its platform id.
create or replace function intake.remove_records(p_platform text, p_resource text, p_ids jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_ids bigint[] := array(select jsonb_array_elements_text(p_ids)::bigint);
    v_keys text[] := array(select p_platform || ':' || id from unnest(v_ids) id);
    v_days int := (select (facts ->> 'order_days')::int from data.platform where name = p_platform);
begin
    delete from data.platform_record where resource = p_resource and id = any (v_ids);
    case p_resource
        when 'orders' then
            delete from data.customer_order
             where platform_key in (select platform_key from data.customer_order
                                     where platform_key = any (v_keys)
                                     group by 1 having count(*) = 1)
               and placed_at < now() - (v_days - 1) * interval '1 day' is not true;
        when 'products' then
            perform internal.retire_variants(array_agg(id))
               from (select product_id from data.platform_variant where record_id = any (v_ids)
                     union select id from data.product where source_key = any (v_keys)) gone (id)
             having count(*) > 0;
        when 'pages' then
            perform intake.save_platform_page(source, null) from unnest(v_keys) source;
    end case;
    return to_jsonb(found);
end;
$$;
