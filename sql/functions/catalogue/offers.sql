-- What the shop offers, as it stands at the moment of asking. The search index finds the titles.

-- The titles of the products whose whole name the text is, or whose SKU it holds: [{title, sku}].
create or replace function agent.titles_named(p_text text)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
begin
    return to_jsonb(array(
        select jsonb_build_object('title', coalesce(family, name), 'name', name)
          from data.product where id = any (internal.products_named(trim(left(p_text, 300))))
         order by id limit 8));
end;
$$;

-- The variants of the product with this title.
create or replace function agent.variants_of(p_title text)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
begin
    return to_jsonb(array(
        select jsonb_build_object(
                   'id', id, 'sku', sku, 'name', name, 'family', p_title, 'options', options,
                   'category', category, 'url', url, 'image_url', image_url,
                   'price', price, 'price_text', internal.money(price),
                   'regular_price_text',
                   case when regular_price > price then internal.money(regular_price) end,
                   'stock', case when stock >= 0 then trim_scale(stock) when stock < 0 then 0 end,
                   'unit', unit, 'warranty', warranty,
                   'in_stock', coalesce(stock > 0, is_available),
                   'on_backorder', allows_backorder and not coalesce(stock > 0, is_available),
                   'restock_on', case when stock <= 0
                                      then internal.day_name(internal.restock_date(id)) end)
          from data.product
         where is_active and coalesce(family, name) = p_title
         order by is_demo, id limit 250));
end;
$$;

-- For a question that names no product: {titles, total, categories}. `p_order` is 1 for the lowest
-- price first and -1 for the highest. A null leaves its condition out. `total` stops at 100.
create or replace function agent.browse_products(p_least numeric, p_most numeric, p_order int,
                                                 p_on_sale boolean, p_in_stock boolean)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_titles text[] := array(
        select title
          from (select coalesce(family, name) as title, row_number() over () as place
                  from (select family, name from data.product
                         where is_active and (p_least is null or price >= p_least)
                           and (p_most is null or price <= p_most)
                           and (not p_on_sale or regular_price > price)
                           and (p_in_stock is null or p_in_stock = coalesce(stock > 0, is_available))
                           and (p_in_stock is not false or not allows_backorder)
                         order by price * p_order, id limit 500) first) placed
         group by title order by min(place) limit 100);
begin
    return jsonb_build_object(
        'titles', v_titles[:8], 'total', cardinality(v_titles),
        'categories', array(
            select distinct split_part(category, ' > ', 1)
              from (select category from data.product
                     where is_active and category is not null limit 2000) p
             order by 1 limit 12));
end;
$$;
