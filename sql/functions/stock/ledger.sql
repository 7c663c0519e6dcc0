-- The stock ledger: only the desk appends to it, nobody rewrites it, and product.stock is its sum.
--
-- Grants alone would let a careless SECURITY DEFINER function write for the agent, hence the
-- triggers. With separate logins they cannot be got round from the agent's. With a single login
-- they stop every mistake, but not someone who holds the password and means to: that login owns
-- the tables, and chooses its own application_name.

create or replace function internal.require_desk(p_what text) returns void
language plpgsql as $$
begin
    if not internal.is_desk() then
        raise insufficient_privilege using message = format('Only the desk may %s.', p_what);
    end if;
end;
$$;

create or replace function internal.guard_ledger() returns trigger
language plpgsql as $$
begin
    if tg_op = 'INSERT' then
        perform internal.require_desk('move stock');
        return null;
    end if;
    -- The history of a demo product goes when the product does.
    if tg_op = 'DELETE' and not exists (select from data.product where id = old.product_id) then
        return old;
    end if;
    raise insufficient_privilege
        using message = 'The stock ledger is append-only. Undo a movement by reversing it.';
end;
$$;

create or replace trigger guard_statement before insert or update or truncate
on data.stock_movement for each statement execute function internal.guard_ledger();

create or replace trigger guard_row before delete
on data.stock_movement for each row execute function internal.guard_ledger();

create or replace function internal.guard_stock() returns trigger
language plpgsql as $$
begin
    -- Stock may also be null, meaning not counted, if the ledger sums to zero.
    if (select new.stock is distinct from sum(quantity) and (new.stock is not null or sum(quantity) <> 0)
          from data.stock_movement where product_id = new.id)
    then
        raise insufficient_privilege
            using message = 'Stock is the sum of its ledger. Record a movement to change it.';
    end if;
    return new;
end;
$$;

create or replace trigger guard_opening_stock before insert on data.product
for each row when (new.stock is not null) execute function internal.guard_stock();

create or replace trigger guard_stock before update of stock on data.product
for each row when (new.stock is distinct from old.stock) execute function internal.guard_stock();

create or replace function internal.guard_stock_history() returns trigger
language plpgsql as $$
begin
    if not old.is_demo then
        raise sqlstate 'PT409' using message =
            format('%s has a stock history, so it can be hidden but not deleted.', old.name);
    end if;
    perform internal.require_desk('remove the demo stock');
    return old;
end;
$$;

create or replace trigger guard_stock_history before delete on data.product
for each row when (old.stock is not null) execute function internal.guard_stock_history();

create or replace function internal.total_stock() returns trigger
language plpgsql as $$
begin
    update data.product p
       set stock = trim_scale(coalesce(p.stock, 0) + m.quantity)
      from (select product_id, sum(quantity) as quantity from moved group by 1) m
     where p.id = m.product_id;

    -- An import can move more products than a webhook should list.
    perform internal.enqueue('stock.changed', jsonb_build_object(
                'count', count(*), 'products', array(
                    select jsonb_build_object('sku', sku, 'name', name, 'stock', stock)
                      from data.product where id in (select product_id from moved limit 100))))
       from moved having count(*) > 0;
    return null;
end;
$$;

create or replace trigger total_stock after insert on data.stock_movement
referencing new table as moved for each statement execute function internal.total_stock();

-- Brings stock to these counts, as an owner's own edit or import does. A null count is skipped,
-- one that already agrees writes nothing, and of two for one product the later wins.
create or replace function internal.count_stock(
    p_product_ids bigint[], p_counts numeric[], p_source text, p_approver text) returns void
language plpgsql as $$
begin
    perform from data.product where id in (select unnest(p_product_ids))
      order by id for no key update;

    insert into data.stock_movement (product_id, quantity, source, approved_by)
    select p.id, trim_scale(c.count - coalesce(p.stock, 0)), p_source, p_approver
      from (select distinct on (id) id, count
              from unnest(p_product_ids, p_counts) with ordinality as given (id, count, position)
             where count is not null
             order by id, position desc) c
      join data.product p using (id)
     where p.stock is distinct from c.count;
end;
$$;

-- `all` or `some` if the movements of an approved proposal have been reversed; else null.
create or replace function internal.reversed_share(p_id bigint) returns text
language sql stable as $$
    select case when bool_and(r.id is not null) then 'all'
                when bool_or(r.id is not null) then 'some' end
      from data.stock_movement m left join data.stock_movement r on r.reverses_id = m.id
     where m.proposal_id = p_id;
$$;

create or replace function internal.shop_date() returns date
language sql stable as $$
    select (now() at time zone time_zone)::date from data.shop;
$$;
