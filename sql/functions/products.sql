-- Finding products by whole words, so "headphones" is not "phone", and forgiving one typo a word.

create or replace function internal.words_of(p_text text)
returns setof text
language sql immutable
as $$
    select w from regexp_split_to_table(lower(p_text), '[^[:alnum:].]+|\.(?![0-9])') w
     where length(w) between 1 and 40;
$$;

-- Null for a word such as "the".
create or replace function internal.stem(p_word text)
returns text
language sql immutable
as $$
    select (tsvector_to_array(to_tsvector('english', p_word)))[1];
$$;

-- Short words and model numbers are too like their neighbours to be corrected.
create or replace function internal.spellings(p_word text)
returns setof text
language sql immutable
as $$
    select overlay(p_word placing '' from i for 1)
      from generate_series(2, length(p_word) + 1) i
     where i > length(p_word) or p_word ~ '^[[:alpha:]]{5,}$';
$$;

create or replace function internal.learn_spellings()
returns trigger
language plpgsql
as $$
declare
    v_texts text[];
begin
    if tg_op = 'INSERT' then
        v_texts := array(select concat_ws(' ', name, category, specs) from new_rows);
    else
        -- No join: its plan would be cached from an update of one row, and be quadratic for many.
        v_texts := array(select concat_ws(' ', name, category, specs) from new_rows
                         except select concat_ws(' ', name, category, specs) from old_rows);
    end if;

    insert into data.product_spelling (spelling, stem)
    select s.spelling, w.stem
      from (select word, internal.stem(word) as stem
              from (select distinct word from unnest(v_texts) t, internal.words_of(t) word) d
            offset 0) w,
           lateral (select w.stem union select internal.spellings(w.word)) s (spelling)
     where w.stem is not null
    on conflict do nothing;
    return null;
end;
$$;

create or replace trigger learn_new_spellings after insert on data.product
    referencing new table as new_rows execute function internal.learn_spellings();
create or replace trigger learn_changed_spellings after update on data.product
    referencing new table as new_rows old table as old_rows
    execute function internal.learn_spellings();

-- The catalogue's stem for a customer's word: its own, that of a synonym, or that of a near miss.
create or replace function internal.catalogue_stem(p_word text)
returns text
language plpgsql stable
as $$
declare
    v_stem text := internal.stem(p_word);
    v_synonym text := '{"mice": "mous", "headset": "headphon", "earphon": "headphon",
                        "earbud": "headphon", "notebook": "laptop", "mobil": "phone",
                        "cellphon": "phone", "screen": "monitor"}'::jsonb ->> v_stem;
begin
    return coalesce(
        (select stem from data.product_spelling where spelling = v_stem and stem = v_stem),
        (select stem from data.product_spelling where spelling = v_synonym and stem = v_synonym),
        (select stem from data.product_spelling
          where p_word ~ '^[[:alpha:]]{4,}$'
            and spelling = any (array(select internal.spellings(p_word)
                                      union select internal.spellings(rtrim(p_word, 's'))))
          order by spelling = p_word desc, length(spelling) desc, stem limit 1));
end;
$$;

-- Words that ask about a product without naming one.
create or replace function internal.is_shopping_word(p_stem text)
returns boolean
language sql immutable
as $$
    select p_stem = any ('{avail,buy,carri,catalog,catalogu,check,compar,cost,could,detail,differ,
        featur,find,get,give,got,hello,hey,hi,info,inform,interest,item,know,left,like,list,look,
        mani,model,much,need,offer,one,order,pleas,price,product,purchas,rang,recommend,see,sell,
        show,spec,specif,still,stock,tell,thank,vs,want,warranti,would}'::text[]);
$$;

-- The stems to search for, and whether some word of the query is not in the catalogue at all.
create or replace function internal.product_terms(p_query text, out stems text[], out missed boolean)
language plpgsql stable
as $$
declare
    v_words text[] := array(select internal.words_of(left(p_query, 300)));
    v_stem text;
    v_skip boolean := false;
begin
    stems := '{}';
    missed := false;
    for i in 1 .. cardinality(v_words) loop
        if v_skip then
            v_skip := false;
            continue;
        end if;
        -- "pro book" and "key board" are one word in the catalogue.
        select stem into v_stem from data.product_spelling
         where spelling = v_words[i] || v_words[i + 1] and stem = internal.stem(spelling);
        v_skip := found;
        if not found then
            continue when coalesce(internal.is_shopping_word(internal.stem(v_words[i])), true);
            v_stem := internal.catalogue_stem(v_words[i]);
        end if;
        missed := missed or v_stem is null;
        stems := array_remove(stems, v_stem) || array_remove(array[v_stem], null);
    end loop;
end;
$$;

-- `p_weights` picks where to look: A the name, B the category, C the specs.
create or replace function internal.terms_query(p_stems text[], p_weights text, p_join text)
returns tsquery
language sql immutable
as $$
    select string_agg(quote_literal(s) || ':' || p_weights, p_join)::tsquery from unnest(p_stems) s;
$$;

create or replace function internal.products_matching(p_query tsquery, p_most int)
returns bigint[]
language plpgsql stable set enable_seqscan = off
as $$
begin
    return array(select id from data.product where is_active and words @@ p_query limit p_most);
end;
$$;

-- The products that a query names, and whether they fit all of it or are only the closest.
create or replace function internal.match_products(
    p_query text, out ids bigint[], out stems text[], out exact boolean)
language plpgsql stable
as $$
declare
    v_most constant int := 100;
    v_missed boolean;
    v_telling text[];
begin
    exact := true;
    ids := array(
        select id from data.product where is_active and lower(name) = lower(p_query)
        union
        select id from data.product
         where is_active and upper(sku) = any (upper(p_query) || array(
                   select t from regexp_split_to_table(upper(p_query), '[\s,;?!()]+|\.(\s|$)') t
                    where length(t) > 3 and t ~ '[0-9_-]')));
    if ids <> '{}' then
        return;
    end if;

    select * into stems, v_missed from internal.product_terms(p_query);
    if stems = '{}' then
        ids := array(select id from data.product where is_active and not v_missed
                      order by id limit v_most);
        return;
    end if;

    -- "Pro" or "12" alone does not make one product a match for another maker's.
    v_telling := array(select s from unnest(stems) s
                        where s !~ '^([0-9.]+|.|pro|max|plus|mini|ultra|air|lite|new)$');
    if v_telling <> '{}' or not v_missed then
        ids := internal.products_matching(internal.terms_query(stems, 'AB', '&'), v_most);
        if ids = '{}' then
            ids := internal.products_matching(internal.terms_query(stems, 'ABC', '&'), v_most);
        end if;
    end if;

    exact := ids <> '{}' and not v_missed;
    if ids = '{}' then
        ids := array(
            select distinct id
              from unnest(v_telling[:6]) s,
                   unnest(internal.products_matching(internal.terms_query(array[s], 'AB', ''), 20)) id);
    end if;
end;
$$;

-- {query, exact, total, products}, best first; `total` stops counting at 100. With no match,
-- `categories` names some of what the shop does sell.
create or replace function agent.find_products(p_query text, p_limit int)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_match record := internal.match_products(trim(p_query));
    v_rank tsquery := internal.terms_query(v_match.stems, 'ABC', '|');
begin
    return jsonb_build_object(
        'query', p_query,
        'exact', v_match.exact,
        'total', cardinality(v_match.ids),
        'products', array(
            select jsonb_build_object(
                'id', id, 'sku', sku, 'name', name, 'category', category, 'price', price,
                'price_text', internal.money(price), 'stock', trim_scale(stock), 'unit', unit,
                'in_stock', coalesce(stock > 0, is_available), 'warranty', warranty,
                'specs', coalesce(specs, regexp_replace(
                    description, '^(.{200,}?[.!?])\s.*', '\1')),
                'restock_on', case when stock <= 0
                                   then internal.day_name(internal.restock_date(id)) end)
              from (select * from data.product where id = any (v_match.ids)
                     order by ts_rank(words, v_rank) desc, id limit p_limit) p),
        'categories', array(
            select distinct category
              from (select category from data.product
                     where v_match.ids = '{}' and is_active and category is not null limit 200) p
             order by category limit 10));
end;
$$;
