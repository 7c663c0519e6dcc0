-- The platform owns the stock number. Ours is its count plus the approved movements that it has
-- yet to hear of, so a movement is neither undone by the next pull nor counted twice by its echo.

-- A person's stock movement is queued for the platform, as a difference. An imported file's counts
-- are not, since the file may be an old export: the platform's counts are read again instead.
create or replace function internal.owe_movements()
returns trigger
language plpgsql
as $$
begin
    insert into data.platform_task (kind, status, asked_by, product_id, holder, quantity)
    select 'stock',
           case when exists (select from data.platform where writes_stock) then 'sending' else 'todo' end,
           m.approved_by, m.product_id, v.holder, m.quantity
      from moved m join data.platform_variant v using (product_id)
     where m.source not in ('platform', 'import', 'pool') and m.quantity <> 0 and v.holder is not null
     order by m.id;

    perform intake.wish('products', jsonb_agg(v.record_id))
       from moved m join data.platform_variant v using (product_id)
      where m.source = 'import' and v.holder is not null;

    -- A movement that was undone before anyone entered it leaves nothing to do.
    update data.platform_task set status = 'dropped', ended_at = now()
     where status = 'todo' and holder in (
           select holder from data.platform_task
            where status = 'todo' and holder in (
                  select holder from moved join data.platform_variant using (product_id))
            group by holder having sum(quantity) = 0 and count(sent_at) = 0);
    return null;
end;
$$;

create or replace trigger owe_movements after insert on data.stock_movement
referencing new table as moved for each statement execute function internal.owe_movements();

-- Brings our stock to the platform's last count plus what it is owed. While a change that was sent
-- is unconfirmed, nobody knows whether the count includes it, so the stock is left alone.
create or replace function internal.follow_platform(p_holders text[])
returns void
language plpgsql
as $$
begin
    perform from data.product
      where id in (select product_id from data.platform_variant where holder = any (p_holders))
      order by id for no key update;

    perform internal.count_stock(array_agg(v.product_id), array_agg(v.count + owed.quantity),
                                 'platform', min(internal.platform_title(split_part(p.source_key, ':', 1))))
       from data.platform_variant v
       join data.product p on p.id = v.product_id,
            lateral (select coalesce(sum(quantity), 0) as quantity,
                            count(sent_at) filter (where status = 'sending') as in_doubt
                       from data.platform_task
                      where holder = v.holder and status in ('sending', 'todo')) owed
      where v.holder = any (p_holders) and owed.in_doubt = 0;
end;
$$;

-- How many of a holder's products were ordered since a moment.
create or replace function internal.sold_since(p_holder text, p_moment timestamptz)
returns numeric
language sql stable
as $$
    select coalesce(sum(i.quantity), 0)
      from data.customer_order o join data.order_item i on i.order_id = o.id
     where o.placed_at >= date_trunc('second', p_moment)
       and o.status not in ('pending', 'failed', 'cancelled')
       and exists (select from data.platform_variant v join data.product p on p.id = v.product_id
                    where v.holder = p_holder and (p.sku = i.sku or p.name = i.name));
$$;

-- Takes the counts in pg_temp.platform_shelf; see link_products.
create or replace function internal.take_platform_counts()
returns void
language plpgsql
as $$
declare
    v_uncounted bigint[] := array(
        select product_id from pg_temp.platform_shelf s join data.platform_variant v using (product_id)
         where s.holder is null and v.holder is not null);
begin
    -- The platform agrees when its count, sales aside, has moved by about what was to be entered:
    -- by all of it, or by one of several movements exactly.
    with todo as (
        select id, holder, quantity, sum(quantity) over (partition by holder) as owed
          from data.platform_task where status = 'todo' and kind = 'stock'
    ), moved as (
        select distinct on (s.holder) s.holder,
               s.count - v.count + internal.sold_since(s.holder, v.counted_at) as change
          from pg_temp.platform_shelf s join data.platform_variant v using (product_id, holder)
         where s.count <> v.count and s.holder in (select holder from todo)
    ), exact as (
        select holder, min(id) as id from todo join moved using (holder)
         where quantity = change and owed <> change group by holder
    )
    update data.platform_task set status = 'done', ended_at = now()
     where id in (select t.id from todo t join moved using (holder) left join exact e using (holder)
                   where coalesce(t.id = e.id, abs(change - owed) < abs(change)));

    insert into data.platform_variant as v (product_id, record_id, changed_at, holder, count)
    select product_id, record_id, changed_at, holder, count from pg_temp.platform_shelf
        on conflict (product_id) do update
       set (record_id, changed_at, holder, count, counted_at) =
           (excluded.record_id, excluded.changed_at, excluded.holder, excluded.count, now());
    perform internal.follow_platform(array_agg(distinct holder)) from pg_temp.platform_shelf;

    -- A count that the platform has stopped keeping would be wrong from now on.
    if v_uncounted <> '{}' then
        perform internal.count_stock(v_uncounted, array_fill(0, array[cardinality(v_uncounted)]),
                                     'platform', 'Your shop');
        update data.product set stock = null where id = any (v_uncounted);
    end if;
end;
$$;
