-- What the built-in planner asks of the shop's data.

-- The share of a text's words that are in a product's name or category; 1 if it holds a SKU.
create or replace function agent.catalogue_share(p_text text)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_text text := left(p_text, 200);
    v_stem text;
    v_known int := 0;
begin
    if v_text ~ '[0-9]|\w[-_]\w' and exists (
        select from data.product
         where upper(sku) = any (string_to_array(upper(v_text), ' '))
           and is_active and sku ~ '\D...') then
        return jsonb_build_object('share', 1);
    end if;
    foreach v_stem in array (internal.product_terms(v_text)).stems loop
        if v_stem ~ '[[:alpha:]].' then
            v_known := v_known + cardinality(
                internal.products_matching((quote_literal(v_stem) || ':AB')::tsquery, 1));
        end if;
    end loop;
    return jsonb_build_object(
        'share', v_known::real / greatest(length(to_tsvector('english', v_text)), v_known, 1));
end;
$$;

