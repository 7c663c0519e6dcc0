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
    v_near bigint[];
    v_ids bigint[];
begin
    perform internal.require_staff(p_session);
    v_near := case when v_query is not null then (internal.match_products(v_query)).ids end;
    v_ids := array(
        select id from data.product
         where is_active
           and (v_query is null or id = any (v_near) or strpos(lower(name), lower(v_query)) > 0)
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

-- Changes those of supplier_id, unit_cost, reorder_at, case_size and unit that are given, and
-- forgets the alias named in forget_alias.
create or replace function staff.set_stock_terms(p_session text, p_id bigint, p_terms jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
begin
    if not exists (select from data.supplier where id = (p_terms ->> 'supplier_id')::bigint)
       and p_terms ->> 'supplier_id' is not null then
        raise sqlstate 'PT400' using message = 'There is no such supplier.';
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
    elsif v_movement.quantity > greatest(v_stock, 0) then
        raise sqlstate 'PT409' using message = format(
            'Only %s are left, so this cannot be taken back. Count the product instead.', v_stock);
    end if;

    insert into data.stock_movement (product_id, quantity, cause, source, approved_by, reverses_id)
    values (v_movement.product_id, -v_movement.quantity, v_movement.cause, 'reversal',
            internal.staff_name(v_owner), p_id);
    update data.purchase_line l set received = l.received - r.quantity
      from data.purchase_receipt r
     where r.movement_id = p_id
       and (l.purchase_order_id, l.product_id) = (r.purchase_order_id, v_movement.product_id);
    perform internal.audit(v_owner, 'stock.reversed', jsonb_build_object('movement', p_id));
    return staff.get_stock(p_session, v_movement.product_id);
end;
$$;
