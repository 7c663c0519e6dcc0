-- Browsing and editing products in the console.

create or replace function internal.product_summary(p data.product)
returns jsonb
language sql immutable
as $$
    select jsonb_build_object(
        'id', p.id, 'sku', p.sku, 'name', p.name, 'category', p.category, 'price', p.price,
        'stock', p.stock, 'is_available', p.is_available, 'is_active', p.is_active,
        'is_demo', p.is_demo, 'regular_price', p.regular_price,
        'allows_backorder', p.allows_backorder);
$$;

create or replace function staff.list_products(p_session text, p_query text, p_show text, p_page int)
returns jsonb
language plpgsql stable security definer
set search_path = pg_catalog, pg_temp set plan_cache_mode = force_custom_plan
as $$
begin
    perform internal.require_staff(p_session);
    return internal.page_of('products', (
        select jsonb_agg(internal.product_summary(product))
          from (select p as product from data.product p
                 where (p_query is null or internal.fold(concat_ws(' ', name, sku, category))
                                           like all (internal.word_patterns(p_query)))
                   and case p_show
                           when 'hidden' then not is_active
                           when 'out' then is_active and coalesce(stock <= 0, not is_available)
                           else is_active
                       end
                 order by lower(name), id
                 limit 51 offset 50 * (greatest(p_page, 1) - 1)::bigint) page));
end;
$$;

create or replace function staff.get_product(p_session text, p_id bigint)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_product data.product;
begin
    perform internal.require_staff(p_session);
    select * into v_product from data.product where id = p_id;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such product.';
    end if;
    return jsonb_build_object('product', internal.product_summary(v_product) || jsonb_build_object(
        'specs', v_product.specs, 'description', v_product.description,
        'warranty', v_product.warranty, 'family', v_product.family, 'options', v_product.options,
        'tags', v_product.tags, 'image_url', v_product.image_url, 'url', v_product.url,
        'shares_stock', v_product.stock_pool is not null));
end;
$$;

-- Changes only the fields that are given. A null id adds a product.
create or replace function staff.save_product(p_session text, p_id bigint, p_form jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_values jsonb := internal.form_values(p_form - '{options,tags}'::text[]);
    v data.product;
begin
    if p_id is not null then
        perform staff.get_product(p_session, p_id);
    end if;
    select * into v from data.product where id = p_id for no key update;
    v := jsonb_populate_record(v, v_values);
    if p_form ? 'tags' then
        v.tags := array(select btrim(tag #>> '{}') from jsonb_path_query(
                            p_form, '$.tags[*] ? (@ like_regex "\\S")') tag);
    end if;
    if p_form ? 'options' then
        select coalesce(jsonb_agg(jsonb_build_object('name', btrim(o ->> 'name'),
                                                     'value', btrim(o ->> 'value'))), '[]')
          into v.options from jsonb_path_query(p_form, '$.options[*] ? (@.type() != "null")') o;
    end if;
    if v.name is null then
        raise sqlstate 'PT400' using message = 'A product needs a name.';
    elsif not (coalesce(v.price, 0) between 0 and 1e12) then
        raise sqlstate 'PT400' using message = 'The price must be zero or more.';
    elsif (v.regular_price > v.price) is not true and v_values ->> 'regular_price' is not null then
        raise sqlstate 'PT400' using message = 'The price before the sale must be above the price.';
    elsif v.url !~ '^https?://\S+$' or v.image_url !~ '^https?://\S+$' then
        raise sqlstate 'PT400' using message = 'A link must start with https:// and have no spaces.';
    elsif jsonb_array_length(v.options) > 5 or v.options @? '$[*].* ? (@ == null || @ == "")'
    then
        raise sqlstate 'PT400' using message = 'Give at most five options, each a name and a value.';
    elsif exists (select from data.product
                   where upper(sku) = upper(v.sku) and id is distinct from p_id) then
        raise sqlstate 'PT409' using message = format('Another product has the SKU %s.', v.sku);
    end if;

    if p_id is null then
        insert into data.product (name) values (v.name) returning id into p_id;
    end if;
    update data.product
       set sku = v.sku, name = v.name, category = v.category, specs = v.specs,
           description = v.description, warranty = v.warranty, price = v.price,
           family = v.family, options = coalesce(v.options, '[]'), tags = coalesce(v.tags, '{}'),
           image_url = v.image_url, url = v.url,
           regular_price = case when v.regular_price > v.price then v.regular_price end,
           allows_backorder = coalesce(v.allows_backorder, false),
           is_available = coalesce(v.is_available, true), is_active = coalesce(v.is_active, true)
     where id = p_id;
    perform internal.count_stock(array[p_id], array[(v_values ->> 'stock')::numeric], 'edit',
                                 internal.staff_name(v_owner));
    perform internal.audit(v_owner, 'product.save', jsonb_build_object('id', p_id, 'name', v.name));
    return staff.get_product(p_session, p_id);
end;
$$;
