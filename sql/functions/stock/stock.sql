-- The console's view of stock, and an owner's own changes to it, which need no second approval.

create or replace function internal.stock_json(g data.product) returns jsonb
language sql stable as $$
    select jsonb_build_object(
        'id', g.id, 'sku', g.sku, 'name', g.name, 'stock', g.stock, 'unit', g.unit,
        'unit_cost', g.unit_cost, 'case_size', g.case_size, 'reorder_at', g.reorder_at,
        'supplier_id', g.supplier_id,
        'supplier', (select name from data.supplier where id = g.supplier_id),
        'is_low', g.stock <= coalesce(g.reorder_at, (select reorder_at from data.shop)),
        'on_order', internal.on_order(g.id), 'expected_on', internal.restock_date(g.id),
        'lost_demand', internal.lost_demand(g.id));
$$;

-- Filters: q, show (low or out) and offset.
create or replace function staff.list_stock(p_session text, p_filters jsonb) returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_custom_plan
as $$
declare
    v_page constant int := 50;
    v_query text := nullif(trim(left(p_filters ->> 'q', 200)), '');
    v_show text := p_filters ->> 'show';
    v_offset int := greatest((p_filters ->> 'offset')::int, 0);
    v_default numeric := (select reorder_at from data.shop);
    v_found bigint[];
    v_ids bigint[];
begin
    perform internal.require_staff(p_session);
    v_found := case when v_query is not null then internal.products_sought(v_query) end;
    v_ids := array(
        select id from data.product
         where is_active and (v_query is null or id = any (v_found))
           and case v_show when 'out' then stock <= 0
                           when 'low' then stock <= coalesce(reorder_at, v_default) else true end
         order by strpos(lower(name), lower(v_query)) = 0, lower(name), id
        offset v_offset limit v_page + 1);
    return jsonb_build_object(
        'products', array(select internal.stock_json(g)
                            from unnest(v_ids[:v_page]) with ordinality _ (id, n)
                            join data.product g using (id) order by n),
        'next', case when cardinality(v_ids) > v_page then v_offset + v_page end);
end;
$$;

-- A product with its history, newest first. `p_before` is the movement at which a page ended.
create or replace function staff.get_stock(p_session text, p_id bigint,
    p_before bigint default null)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_page constant int := 50;
    v_product data.product;
    v_movements jsonb[];
begin
    perform internal.require_staff(p_session);
    select * into v_product from data.product where id = p_id;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such product.';
    end if;

    v_movements := array(
        select to_jsonb(m) || jsonb_build_object(
                   'is_reversed', exists (select from data.stock_movement where reverses_id = m.id))
          from (select id, quantity, cause, source, approved_by, proposal_id, reverses_id,
                       created_at, trim_scale(sum(quantity) over (order by id)) as balance
                  from data.stock_movement where product_id = p_id) m
         where p_before is null or id < p_before
         order by id desc limit v_page + 1);
    return internal.stock_json(v_product) || jsonb_build_object(
        'movements', v_movements[:v_page],
        'next', case when cardinality(v_movements) > v_page then v_movements[v_page] -> 'id' end,
        'aliases', array(select alias from data.product_alias where product_id = p_id order by 1),
        'waiting', (select count(distinct email) from data.stock_alert where product_id = p_id));
end;
$$;

-- How many of one unit make another; null if they measure different things.
create or replace function internal.unit_ratio(p_from text, p_to text) returns numeric
language sql immutable as $$
    with units (unit, measures, size) as (values
        ('kg', 'weight', 1000), ('g', 'weight', 1), ('lb', 'weight', 453.59237),
        ('oz', 'weight', 28.349523125), ('l', 'volume', 1000), ('ml', 'volume', 1),
        ('m', 'length', 100), ('cm', 'length', 1))
    select a.size / b.size from units a join units b using (measures)
     where a.unit = p_from and b.unit = p_to;
$$;

-- Restates in a new unit all that is counted in the old one. The ledger gets the difference.
create or replace function internal.convert_unit(g data.product, p_unit text, p_approver text)
returns void
language plpgsql as $$
declare
    v_ratio numeric := internal.unit_ratio(g.unit, p_unit);
begin
    -- The platform would read the conversion as a change in stock, and its next count would undo it.
    if g.stock <> 0
       and exists (select from data.platform_variant where product_id = g.id and holder is not null)
    then
        raise sqlstate 'PT409' using message = format(
            'Your online shop counts this in %s. '
            'Count it as 0, change the unit, and count it again.',
            g.unit);
    elsif v_ratio is null then
        if g.stock <> 0 then
            raise sqlstate 'PT409' using message = format(
                '%s %s cannot be converted to %s. '
                'Count it as 0, change the unit, and count it again.',
                g.stock, g.unit, p_unit);
        end if;
        return;
    end if;
    perform internal.count_stock(array[g.id], array[round(g.stock * v_ratio, 6)],
                                 format('unit changed from %s to %s', g.unit, p_unit), p_approver);
    update data.product
       set unit_changed_at = now(), unit_cost = trim_scale(round(unit_cost / v_ratio, 8)),
           reorder_at = trim_scale(round(reorder_at * v_ratio, 6)),
           case_size = trim_scale(round(case_size * v_ratio, 6))
     where id = g.id;
    update data.purchase_line
       set quantity = round(quantity * v_ratio, 6), received = round(received * v_ratio, 6),
           unit_cost = round(unit_cost / v_ratio, 8)
     where product_id = g.id;
    with restated as (
        update data.proposal_line l
           set quantity = round(quantity * v_ratio, 6), unit_cost = round(unit_cost / v_ratio, 8)
          from data.proposal p
         where p.id = l.proposal_id and p.status = 'pending' and l.product_id = g.id
        returning p.id)
    update data.proposal set revision = revision + 1 where id in (table restated);
end;
$$;

-- Changes those of supplier_id, unit_cost, reorder_at, case_size and unit that are given, and
-- forgets the alias named in forget_alias. With a new unit, a figure that is left as it was is
-- converted, and one that is changed is taken to be in the new unit.
create or replace function staff.set_stock_terms(p_session text, p_id bigint, p_terms jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_product data.product;
begin
    if not exists (select from data.supplier where id = (p_terms ->> 'supplier_id')::bigint)
       and p_terms ->> 'supplier_id' is not null then
        raise sqlstate 'PT400' using message = 'There is no such supplier.';
    end if;

    select * into v_product from data.product where id = p_id for no key update;
    if p_terms ->> 'unit' <> v_product.unit then
        perform internal.convert_unit(v_product, p_terms ->> 'unit', internal.staff_name(v_owner));
        p_terms := p_terms - array(select key from jsonb_each(p_terms)
            where value = to_jsonb(v_product) -> key);
    end if;

    update data.product g
       set (supplier_id, unit_cost, reorder_at, case_size, unit) = (
           select * from jsonb_to_record(to_jsonb(g) || p_terms) _ (
               supplier_id bigint, unit_cost numeric, reorder_at numeric, case_size numeric,
                   unit text))
     where id = p_id;
    delete from data.product_alias where product_id = p_id and alias = p_terms ->> 'forget_alias';
    perform internal.audit(v_owner, 'stock.terms', jsonb_build_object('product', p_id));
    return staff.get_stock(p_session, p_id);
end;
$$;

-- `p_seen` is the stock that the owner had on screen, if the caller wants that checked.
create or replace function staff.count_product(
    p_session text, p_id bigint, p_count numeric, p_seen numeric) returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_stock numeric;
begin
    select stock into v_stock from data.product where id = p_id for no key update;
    if p_count not between 0 and 1e9 then
        raise sqlstate 'PT400' using message = 'The count must be between 0 and a billion.';
    elsif p_seen <> v_stock then
        raise sqlstate 'PT409' using
            message = format('Stock has moved to %s meanwhile. Check your count.', v_stock);
    end if;
    perform internal.count_stock(array[p_id], array[p_count], 'count',
        internal.staff_name(v_owner));
    perform internal.audit(v_owner, 'stock.counted', jsonb_build_object('product', p_id));
    return staff.get_stock(p_session, p_id);
end;
$$;

-- Puts back the cost from before a reversed movement, and before any reversed ones that it
-- followed. A cost that something else has set since then stands.
create or replace function internal.restore_cost(p_movement data.stock_movement) returns void
language sql as $$
    with costed as (
        select m.*, exists (select from data.stock_movement where reverses_id = m.id) as is_reversed
          from data.stock_movement m
         where product_id = p_movement.product_id and unit_cost is not null
    ), undone as (
        select * from costed where id > all (select id from costed where not is_reversed)
    )
    update data.product set unit_cost = (select cost_before from undone order by id limit 1)
     where id = p_movement.product_id and unit_cost = p_movement.unit_cost
       and p_movement.id in (select id from undone);
$$;

-- Undoes a movement, once, by adding its opposite. What it had filled of an order is due again.
create or replace function staff.reverse_movement(p_session text, p_id bigint) returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_movement data.stock_movement;
    v_stock numeric;
begin
    select * into v_movement from data.stock_movement where id = p_id;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such movement.';
    end if;
    select stock into v_stock from data.product where id = v_movement.product_id for no key update;
    if v_movement.reverses_id is not null then
        raise sqlstate 'PT409' using
            message = 'A reversal cannot be reversed. Enter the change again.';
    elsif exists (select from data.stock_movement where reverses_id = p_id) then
        raise sqlstate 'PT409' using message = 'This movement was already reversed.';
    elsif v_movement.created_at
          <= (select unit_changed_at from data.product where id = v_movement.product_id) then
        raise sqlstate 'PT409' using
            message = 'The product''s unit has changed since this movement. '
                      'Count the product instead.';
    elsif v_movement.quantity > greatest(v_stock, 0) then
        raise sqlstate 'PT409' using message = format(
            'Only %s are left, so this cannot be taken back. Count the product instead.', v_stock);
    end if;

    insert into data.stock_movement (product_id, quantity, cause, source, approved_by, reverses_id)
    values (v_movement.product_id, -v_movement.quantity, v_movement.cause, 'reversal',
            internal.staff_name(v_owner), p_id);
    perform internal.restore_cost(v_movement);
    update data.purchase_line l set received = l.received - r.quantity
      from data.purchase_receipt r
     where r.movement_id = p_id
       and (l.purchase_order_id, l.product_id) = (r.purchase_order_id, v_movement.product_id);
    perform internal.audit(v_owner, 'stock.reversed', jsonb_build_object('movement', p_id));
    return staff.get_stock(p_session, v_movement.product_id);
end;
$$;
