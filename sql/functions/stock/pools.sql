-- Variants that are sold from one count each show that count, so when one moves the others follow.

-- Deliveries and sales of several variants add up. If several are counted at once, the last count
-- wins.
create or replace function internal.level_pools() returns trigger
language plpgsql as $$
begin
    perform internal.count_stock(array_agg(p.id), array_agg(level.stock), 'pool', min(approved_by))
       from (with own as (
                 select m.*, p.stock_pool, p.stock
                   from moved m join data.product p on p.id = m.product_id
                  where p.stock_pool is not null and m.source not in ('pool', 'platform'))
             select distinct on (stock_pool) stock_pool, approved_by,
                    stock + coalesce(sum(quantity) filter (where cause <> 'adjusted') over pool, 0)
                          - coalesce(sum(quantity) filter (where cause <> 'adjusted') over variant, 0)
                        as stock
               from own
             window pool as (partition by stock_pool), variant as (partition by product_id)
              order by stock_pool, cause = 'adjusted' desc, id desc) level
       join data.product p using (stock_pool)
     having count(*) > 0;
    return null;
end;
$$;

-- Triggers fire in the order of their names, and this one needs total_stock's sums.
create or replace trigger total_stock_of_pools after insert on data.stock_movement
referencing new table as moved for each statement execute function internal.level_pools();
