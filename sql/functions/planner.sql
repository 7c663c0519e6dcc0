-- What the built-in planner asks of the shop's data.

-- The share of a text's words that are in a product's name or category; 1 if it holds a SKU.
create or replace function agent.catalogue_share(p_text text)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_text text := left(p_text, 300);
    v_words text[] := tsvector_to_array(to_tsvector('english', translate(v_text, '/-\', '   ')));
    v_word text;
    v_known int := 0;
begin
    if v_text ~ '[0-9]|\w[-_]\w' and exists (
        select from data.product
         where upper(sku) = any (string_to_array(upper(v_text), ' '))
           and is_active and length(sku) > 3) then
        return jsonb_build_object('share', 1);
    end if;
    foreach v_word in array v_words loop
        if v_word ~ '[[:alpha:]].' and exists (
            select from data.product
             where is_active and words @@ (quote_literal(v_word) || ':AB')::tsquery) then
            v_known := v_known + 1;
        end if;
    end loop;
    return jsonb_build_object('share', v_known::real / greatest(cardinality(v_words), 1));
end;
$$;
