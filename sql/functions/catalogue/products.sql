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

-- The catalogue's stem for a customer's word: its own, or that of a synonym.
create or replace function internal.known_stem(p_word text)
returns text
language plpgsql stable
as $$
declare
    v_stem text := internal.stem(p_word);
    v_synonym text := '{"mice": "mous", "headset": "headphon", "earphon": "headphon",
                        "earbud": "headphon", "notebook": "laptop", "mobil": "phone",
                        "cell": "phone", "cellphon": "phone", "screen": "monitor",
                        "comput": "laptop", "pc": "laptop", "adapt": "charger"}'::jsonb ->> v_stem;
begin
    return coalesce(
        (select stem from data.product_spelling where spelling = v_stem and stem = v_stem),
        (select stem from data.product_spelling where spelling = v_synonym and stem = v_synonym));
end;
$$;

-- The stem of a word in the catalogue that is one typo away, or that sounds the same.
create or replace function internal.nearest_stem(p_word text)
returns text
language plpgsql stable
as $$
begin
    return (
        select stem from data.product_spelling
         where p_word ~ '^[[:alpha:]]{4,}$'
           and spelling = any (array(
                   select internal.spellings(form)
                     from unnest(array[p_word, replace(p_word, 'f', 'ph')]) sound,
                          unnest(array[sound, rtrim(sound, 's')]) form))
         order by spelling = p_word desc, length(spelling) desc, stem limit 1);
end;
$$;

create or replace function internal.catalogue_stem(p_word text)
returns text
language sql stable
as $$
    select coalesce(internal.known_stem(p_word), internal.nearest_stem(p_word));
$$;

-- Words that ask about a product without naming one.
create or replace function internal.is_shopping_word(p_stem text)
returns boolean
language sql immutable
as $$
    select p_stem = any ('{also,anyth,avail,back,best,budget,buy,carri,catalog,catalogu,cheap,
        cheaper,cheapest,check,come,compar,cost,could,current,d,detail,differ,dollar,euro,everyth,
        expens,featur,find,get,give,good,got,guarante,hello,hey,hi,highest,inch,info,inform,interest,
        item,kind,know,least,left,life,like,list,long,look,lowest,mani,may,model,much,need,offer,one,
        order,pleas,pls,price,priciest,product,purchas,rang,re,recommend,right,see,sell,show,sku,
        sold,someth,spec,specif,still,stock,suggest,tell,thank,thing,today,u,unavail,versus,vs,want,
        warranti,would}'::text[]);
$$;

-- The stems to search for. `missed`: some word is not in the catalogue at all. `corrected`: some
-- word was taken for a typo, which "table" for "tablet" need not be.
create or replace function internal.product_terms(
    p_query text, out stems text[], out missed boolean, out corrected boolean)
language plpgsql stable
as $$
declare
    v_words text[] := array(select internal.words_of(left(p_query, 300)));
    v_stem text;
    v_skip boolean := false;
begin
    stems := '{}';
    missed := false;
    corrected := false;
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
            -- A "computer mouse" is no computer.
            continue when v_words[i] in ('computer', 'pc')
                      and internal.known_stem(v_words[i + 1]) is not null;
            v_stem := internal.known_stem(v_words[i]);
        end if;
        if v_stem is null then
            -- A quantity, or what is left of "I'm".
            continue when v_words[i] = 'm' or (stems = '{}' and v_words[i + 1] ~ 's$'
                                               and v_words[i] ~ '^([0-9]+|two|three|four|five)$');
            v_stem := internal.nearest_stem(v_words[i]);
            corrected := corrected or v_stem is not null;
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

-- What a query says of price: "under $100", "the cheapest". `direction` is 1 for the lowest price
-- first, -1 for the highest, else null. `subject` is the query without the amounts.
create or replace function internal.price_wish(
    p_query text, out subject text, out prices numrange, out direction int)
language plpgsql immutable
as $$
declare
    -- A bare number is a price only at the end: "under 30 inches" is not.
    v_amount constant text := ' (?:[$€£₹] ?(?=\d)|(?=[\d,.]+ ?(?:[$€£₹?!]|dollar|euro|$)))'
                              '(\d+(?:,\d{3})*(?:\.\d\d?)?)';
    v_under constant text := '\m(?:under|below|(?:less|cheaper) than|up to|at most)' || v_amount;
    v_over constant text := '\m(?:over|above|more than|at least)' || v_amount;
    v_query text := lower(p_query);
    v_least numeric := replace(substring(v_query from v_over), ',', '');
    v_most numeric := replace(substring(v_query from v_under), ',', '');
begin
    subject := regexp_replace(p_query, v_under || '|' || v_over, '', 'gi');
    if coalesce(v_least <= v_most, coalesce(v_least, v_most) is not null) then
        prices := numrange(v_least, v_most, '[]');
    end if;
    direction := case
        when v_query ~ '\m(most expensive|more expensive|priciest|highest price)' then -1
        when v_query ~ '\m(cheap|le(ast|ss) expensive|lowest price)' or prices is not null then 1
    end;
end;
$$;

create or replace function internal.products_matching(p_query tsquery, p_most int)
returns bigint[]
language plpgsql stable set enable_seqscan = off
as $$
begin
    return array(select id from data.product where is_active and words @@ p_query limit p_most);
end;
$$;

-- Here a null `p_query` matches every product. Ordering by price has to read all the matches, so
-- it is done only when asked for.
create or replace function internal.products_priced(
    p_query tsquery, p_most int, p_prices numrange, p_direction int)
returns bigint[]
language plpgsql stable
as $$
begin
    if p_direction is not null then
        return array(select id from data.product
                      where is_active and (p_query is null or words @@ p_query)
                        and (p_prices is null or price <@ p_prices)
                      order by price * p_direction, id limit p_most);
    elsif p_query is null then
        return array(select id from data.product where is_active order by id limit p_most);
    end if;
    return internal.products_matching(p_query, p_most);
end;
$$;

-- The products whose whole name the query is, or whose SKU it holds.
create or replace function internal.products_named(p_query text)
returns bigint[]
language plpgsql stable
as $$
declare
    v_codes text[] := array[upper(p_query), replace(upper(p_query), ' ', '-')] || array(
        select t from regexp_split_to_table(upper(p_query), '[\s,;:?!()"'']+|\.(\s|$)') t
         where length(t) > 3 and t ~ '[0-9_-]');
begin
    return array(select id from data.product where is_active and lower(name) = lower(p_query)
                 union
                 select id from data.product where is_active and upper(sku) = any (v_codes));
end;
$$;

-- The products that a query describes, and whether they fit all of it or are only the closest.
create or replace function internal.match_words(
    p_query text, p_prices numrange, p_direction int,
    out ids bigint[], out stems text[], out exact boolean)
language plpgsql stable
as $$
declare
    v_most constant int := 100;
    v_terms record := internal.product_terms(p_query);
    -- "Pro" or "12" alone does not make one product a match for another maker's.
    v_telling text[] := array(select s from unnest(v_terms.stems) s
                               where s !~ '^([0-9.]+|.|pro|max|plus|mini|ultra|air|lite|new)$');
begin
    stems := v_terms.stems;
    exact := not (v_terms.missed or v_terms.corrected);
    ids := '{}';
    if v_telling = '{}' and v_terms.missed then
        return;
    end if;

    ids := internal.products_priced(
        internal.terms_query(stems, 'AB', '&'), v_most, p_prices, p_direction);
    if ids = '{}' then
        ids := internal.products_priced(
            internal.terms_query(stems, 'ABC', '&'), v_most, p_prices, p_direction);
        -- A phone that has a camera is not a camera.
        exact := exact and exists (select from data.product
                                    where id = any (ids)
                                      and words @@ internal.terms_query(stems, 'AB', '|'));
    end if;
    if ids = '{}' then
        ids := array(select distinct id
                       from unnest(case when stems = '{}' then '{null}' else v_telling[:6] end) s,
                            unnest(internal.products_priced(
                                internal.terms_query(array[s], 'AB', ''), 20, null, p_direction)) id);
    end if;
end;
$$;

-- The products that a query names or describes. "A keyboard and a mouse" is two things, unless
-- one product is both. `stems` is null for a whole name or a SKU.
create or replace function internal.match_products(
    p_query text, p_prices numrange default null, p_direction int default null,
    out ids bigint[], out stems text[], out exact boolean)
language plpgsql stable
as $$
declare
    v_parts text[] := regexp_split_to_array(p_query, '[,&]|\m(and|or|vs|versus)\M', 'i');
    v_part text;
    v_match record;
begin
    ids := internal.products_named(trim(p_query));
    exact := true;
    if ids <> '{}' then
        return;
    end if;

    select * into ids, stems, exact from internal.match_words(p_query, p_prices, p_direction);
    if exact or cardinality(v_parts) not between 2 and 8 then
        return;
    end if;

    ids := '{}';
    exact := true;
    foreach v_part in array v_parts loop
        v_match := internal.match_words(v_part, p_prices, p_direction);
        continue when v_match.exact and v_match.stems = '{}';
        ids := array(select unnest(ids) union select unnest(v_match.ids));
        exact := exact and v_match.exact;
    end loop;
end;
$$;

-- What "what is sold out?" or "anything in stock under $50?" asks for. Null if it is neither.
create or replace function internal.products_by_availability(
    p_query text, p_prices numrange, p_direction int)
returns bigint[]
language plpgsql stable
as $$
declare
    v_wanted boolean := case
        when p_query ~* '\m(out of stock|sold out|unavailable|not (in stock|available))\M' then false
        when p_query ~* '\m(in stock|available)\M' then true
    end;
begin
    return case when v_wanted is not null then array(
        select id from data.product
         where is_active and coalesce(stock > 0, is_available) = v_wanted
           and (p_prices is null or price <@ p_prices)
         order by price * p_direction, id limit 100) end;
end;
$$;

-- {query, exact, by_price, by_availability, total, products}, best first; `total` stops counting at
-- about 100. With no match, `categories` names some of what the shop does sell.
create or replace function agent.find_products(p_query text, p_limit int)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_wish record := internal.price_wish(p_query);
    v_match record := internal.match_products(v_wish.subject, v_wish.prices, v_wish.direction);
    -- A shopping word may be part of a name, as in "stock pot".
    v_rank tsquery := internal.terms_query(
        v_match.stems || tsvector_to_array(to_tsvector('english', v_wish.subject)), 'ABC', '|');
    -- A "phone charger" is a charger.
    v_noun tsquery := internal.terms_query(v_match.stems[cardinality(v_match.stems):], 'AB', '');
    v_available bigint[];
begin
    -- "Is the tablet in stock?" is about the tablet, whatever the answer.
    if v_match.exact and v_match.stems = '{}' then
        v_available := internal.products_by_availability(p_query, v_wish.prices, v_wish.direction);
        v_match.ids := coalesce(v_available, v_match.ids);
    end if;

    return jsonb_build_object(
        'query', p_query,
        'exact', v_match.exact,
        'by_price', v_wish.direction,
        'by_availability', v_available is not null,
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
                     order by price * v_wish.direction, is_demo, ts_rank(words, v_rank) desc,
                              words @@ v_noun desc, id
                     limit p_limit) p),
        'categories', array(
            select distinct category
              from (select category from data.product
                     where v_match.ids = '{}' and is_active and category is not null limit 200) p
             order by category limit 10));
end;
$$;
