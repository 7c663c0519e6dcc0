-- What approving a command, a delivery or a bill does.

-- Creates the products that the rows ask for, unless one of that name has appeared meanwhile.
create or replace function internal.create_new_products(p_id bigint) returns void
language plpgsql as $$
begin
    insert into data.product (name)
    select distinct on (lower(new_product)) new_product from data.proposal_line l
     where proposal_id = p_id and product_id is null and new_product is not null
       and not exists (select from data.product where is_active
           and lower(name) = lower(l.new_product));

    update data.proposal_line l
       set is_corrected = true, product_id = (select min(id) from data.product
                                               where is_active
                                                   and lower(name) = lower(l.new_product))
     where proposal_id = p_id and product_id is null and new_product is not null;
end;
$$;

-- Rows take effect in order, so "add 5, then set to 7" ends at 7. What an earlier movement has
-- covered of a bill's row is not added again.
create or replace function internal.move_rows(p_id bigint, p_source text, p_orders bigint[])
returns void
language plpgsql as $$
declare
    v_approver text := (select decided_by from data.proposal where id = p_id);
    v_line data.proposal_line;
    v_stock numeric;
    v_cost numeric;
    v_new_cost numeric;
    v_covered numeric;
    v_movement data.stock_movement;
begin
    perform internal.create_new_products(p_id);
    for v_line in select * from data.proposal_line where proposal_id = p_id order by line_no loop
        select stock, unit_cost into v_stock, v_cost from data.product where id = v_line.product_id;
        if internal.line_obstacle(v_line, v_stock) is not null then
            raise sqlstate 'PT409' using message = internal.line_obstacle(v_line, v_stock);
        end if;

        v_new_cost := case when v_line.op = 'add' and v_line.unit_cost > 0
                           then v_line.unit_cost end;
        update data.product set unit_cost = v_new_cost
         where id = v_line.product_id and v_new_cost is not null;
        v_covered := (select coalesce(sum(quantity), 0) from data.bill_cover
                       where (proposal_id, line_no) = (p_id, v_line.line_no));
        continue when v_covered > 0 and v_covered = v_line.quantity;

        insert into data.stock_movement (product_id, quantity, cause, source, approved_by,
                                         proposal_id, line_no, unit_cost, cost_before)
        values (v_line.product_id,
                trim_scale(case v_line.op when 'add' then v_line.quantity - v_covered
                                          when 'remove' then -v_line.quantity
                                          else v_line.quantity - coalesce(v_stock, 0) end),
                v_line.cause, p_source, v_approver, p_id, v_line.line_no, v_new_cost, v_cost)
        returning * into v_movement;
        if v_line.cause = 'received' then
            perform internal.fill_orders(v_movement, p_orders);
        end if;
    end loop;
    if not found then
        raise sqlstate 'PT409' using
            message = 'There are no rows to approve. Add one, or reject it.';
    end if;
end;
$$;

create or replace function internal.apply_stock(p_id bigint) returns void
language plpgsql as $$
begin
    perform internal.move_rows(p_id, (select source from data.proposal where id = p_id), null);
end;
$$;

create or replace function internal.apply_delivery(p_id bigint) returns void
language plpgsql as $$
declare
    v_order bigint := (select detail ->> 'purchase_order' from data.proposal where id = p_id);
begin
    perform internal.move_rows(p_id, 'PO-' || v_order, array[v_order]);
end;
$$;

-- Its detail says what the owner chose for the stock: add `all` rows, the `rest`, or `none`. Approval
-- also stores each product's supplier, and that supplier's name for it.
create or replace function internal.apply_bill(p_id bigint) returns void
language plpgsql as $$
declare
    v_bill data.proposal := (select p from data.proposal p where id = p_id);
    v_name text := nullif(trim(v_bill.detail ->> 'supplier'), '');
    v_supplier bigint := internal.supplier_named(v_name);
    v_stock text := v_bill.detail ->> 'stock';
    v_orphans bigint[];
begin
    insert into data.bill_cover (proposal_id, line_no, movement_id, quantity)
    select p_id, line_no, movement_id, quantity from internal.earlier_receipts(v_bill)
     where v_stock <> 'all';
    if v_stock <> 'none' then
        perform internal.move_rows(
            p_id, concat_ws(' ', 'bill', v_bill.detail ->> 'number', 'from ' || v_name),
            internal.orders_for(v_bill));
    end if;

    insert into data.product_alias (alias, product_id)
    select distinct on (1) internal.name_key(description), product_id from data.proposal_line
     where proposal_id = p_id and is_corrected and length(internal.name_key(description)) >= 3
    on conflict (alias) do update set product_id = excluded.product_id;

    v_orphans := array(select g.id from data.proposal_line l
        join data.product g on g.id = l.product_id
                        where l.proposal_id = p_id and g.supplier_id is null);
    if v_name is not null and v_orphans <> '{}' then
        if v_supplier is null then
            insert into data.supplier (name) values (v_name) returning id into v_supplier;
        end if;
        update data.product set supplier_id = v_supplier where id = any (v_orphans);
    end if;
end;
$$;
