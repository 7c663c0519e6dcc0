-- Finds products for the console's stock list, and shortlists them for the stock agent, whose
-- intake/stock/catalogue.c chooses among them.

-- The catalogue's stems for a phrase, with a null if it lacks a word. "Pro book" and "65 W" are
-- one word there.
create or replace function internal.stock_stems(p_phrase text) returns text[]
language plpgsql stable as $$
declare
    v_words text[] := array(select internal.words_of(left(p_phrase, 200)) limit 16);
    v_stems text[] := '{}';
    v_joined text;
    v_was_joined boolean := false;
begin
    for i in 1 .. cardinality(v_words) loop
        select stem into v_joined from data.product_spelling
         where spelling = internal.stem(v_words[i] || v_words[i + 1]) and stem = spelling;
        if found then
            v_stems := v_stems || v_joined;
        elsif not v_was_joined and internal.stem(v_words[i]) is not null then
            v_stems := v_stems || internal.catalogue_stem(v_words[i]);
        end if;
        v_was_joined := v_joined is not null;
    end loop;
    return array(select s from unnest(v_stems) with ordinality _ (s, n) group by s order by min(n));
end;
$$;

-- What an owner's search finds. Every word must fit: whole, or failing that as part of a name or
-- SKU. "Mugs and plates" is two searches, unless one product is both.
create or replace function internal.products_sought(p_query text) returns bigint[]
language plpgsql stable as $$
declare
    v_stems text[] := internal.stock_stems(p_query);
    v_terms tsquery := case when array_position(v_stems, null) is null
                            then internal.terms_query(v_stems, 'ABC', '&') end;
    v_pieces text[] := internal.word_patterns(p_query);
    v_parts text[] := regexp_split_to_array(p_query, '\s*[,;]\s*|\s(and|or|&)\s', 'i');
    v_ids bigint[] := array(
        select id from data.product
         where is_active and (words @@ v_terms or upper(sku) = upper(p_query)
                              or strpos(lower(name), lower(p_query)) > 0));
begin
    if v_ids = '{}' then
        v_ids := array(select id from data.product
                        where is_active
                          and internal.fold(concat_ws(' ', name, sku)) like all (v_pieces));
    end if;
    if v_ids = '{}' and cardinality(v_parts) between 2 and 8 then
        v_ids := array(select unnest(internal.products_sought(trim(part)))
                         from unnest(v_parts) part where trim(part) <> '');
    end if;
    return coalesce(nullif(v_ids, '{}'), internal.products_named(p_query));
end;
$$;

-- Products with all of the phrase's words. Failing that, each word in turn narrows the search
-- unless it would empty it, since a supplier adds codes and a command has its quantity.
create or replace function internal.shortlist(p_phrase text) returns bigint[]
language plpgsql stable as $$
declare
    v_most constant int := 24;
    v_stems text[] := array_remove(internal.stock_stems(p_phrase), null);
    v_ids bigint[] := internal.products_matching(internal.terms_query(v_stems, 'AB', '&'), v_most);
    v_kept text[] := '{}';
    v_stem text;
    v_narrower bigint[];
begin
    if v_ids <> '{}' then
        return v_ids;
    end if;
    for v_stem in select s from unnest(v_stems) with ordinality _ (s, n)
        order by s ~ '^[0-9.]+$', n loop
        v_narrower := internal.products_matching(
            internal.terms_query(v_kept || v_stem, 'ABC', '&'), v_most);
        if v_narrower <> '{}' then
            v_kept := v_kept || v_stem;
            v_ids := v_narrower;
        end if;
        -- So few are left that the rest of the words can be weighed by the caller.
        exit when cardinality(v_ids) between 1 and v_most - 1 and v_kept <> array[v_stem];
    end loop;
    -- The first word may have been a stray one, such as the supplier's own brand.
    return v_ids || case when cardinality(v_kept) = 1 then array(
        select unnest(internal.products_matching(internal.terms_query(array[s], 'AB', ''), 8))
          from unnest(v_stems[:6]) s where s <> v_kept[1] and s ~ '[[:alpha:]]') end;
end;
$$;

-- `p_names` may each be a whole name, an SKU or an alias; `p_phrases` are searched word by word.
-- A product's `aliases` are those of the names that are its SKU or a remembered correction.
create or replace function agent.stock_shortlist(p_session text, p_names jsonb, p_phrases jsonb)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan
as $$
declare
    v_ids bigint[];
    v_called jsonb;
begin
    perform internal.require_staff(p_session);

    select array_agg(id), jsonb_object_agg(id, aliases) into v_ids, v_called
      from (select hit.id, array_remove(array_agg(hit.alias), null) as aliases
              from jsonb_array_elements_text(p_names) given, lateral (
                   (select id, null as alias from data.product
                     where internal.name_key(name) = internal.name_key(given) and is_active limit 8)
                   union all
                   select id, given from data.product where upper(sku) = upper(given)
                   union all
                   select product_id, given from data.product_alias
                    where alias = internal.name_key(given)) hit
             group by hit.id) hits;
    -- A whole name beats whatever else its words could find.
    v_ids := v_ids || array(
        select unnest(internal.shortlist(phrase)) from jsonb_array_elements_text(p_phrases) phrase
         where internal.name_key(phrase) <> all (array(
                   select internal.name_key(name) from data.product
                    where id = any (v_ids) and is_active)));

    return jsonb_build_object('suppliers', array(
        select name from data.supplier
         where strpos(lower(p_names::text), lower(split_part(name, ' ', 1))) > 0 limit 20),
             'products', array(
        select jsonb_build_object('id', id, 'name', name, 'category', category,
                                  'specs', left(specs, 200), 'stock', stock, 'unit', unit,
                                  'case_size', case_size, 'aliases', v_called -> id::text,
                                  'unit_cost', unit_cost, 'price', price, 'usual_quantity', (
                                      select max(quantity) from data.stock_movement
                                       where product_id = g.id and cause = 'received'))
          from data.product g where id = any (v_ids) and is_active order by id));
end;
$$;

-- Names for a speech recogniser to expect: those of the products that moved last, or else of any.
-- Whisper takes only about 200 tokens of hint.
create or replace function agent.speech_hint(p_session text) returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform internal.require_staff(p_session);
    return (
        select jsonb_build_object('names', string_agg(name, ', ' order by place))
          from (select name, row_number() over w as place, sum(length(name) + 2) over w as length
                  from (select left(g.name, 60) as name, max(c.rank) as rank
                          from ((select product_id, id as rank from data.stock_movement
                              order by id desc limit 200)
                                union all
                                (select id, 0 from data.product where is_active limit 40)) c
                          join data.product g on g.id = c.product_id and g.is_active
                         group by 1) _
                window w as (order by rank desc, name)) _
         where length <= 600);
end;
$$;
