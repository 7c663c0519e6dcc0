-- Matching a product's name for the stockroom and for stock alerts: by whole words, so "headphones"
-- is not "phone", and forgiving one typo a word. Customers' questions go through the search index.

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

-- The word's stem, if the catalogue has it.
create or replace function internal.known_stem(p_word text)
returns text
language plpgsql stable
as $$
begin
    return (select stem from data.product_spelling
             where spelling = internal.stem(p_word) and stem = spelling);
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

create or replace function internal.products_matching(p_query tsquery, p_most int)
returns bigint[]
language plpgsql stable set enable_seqscan = off
as $$
begin
    return array(select id from data.product where is_active and words @@ p_query limit p_most);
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
    p_query text, out ids bigint[], out stems text[], out exact boolean)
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
    if stems = '{}' or (v_telling = '{}' and v_terms.missed) then
        return;
    end if;

    ids := internal.products_matching(internal.terms_query(stems, 'AB', '&'), v_most);
    if ids = '{}' then
        ids := internal.products_matching(internal.terms_query(stems, 'ABC', '&'), v_most);
        -- A phone that has a camera is not a camera.
        exact := exact and exists (select from data.product
                                    where id = any (ids)
                                      and words @@ internal.terms_query(stems, 'AB', '|'));
    end if;
    if ids = '{}' then
        ids := array(select distinct id
                       from unnest(v_telling[:6]) s,
                            unnest(internal.products_matching(
                                internal.terms_query(array[s], 'AB', ''), 20)) id);
    end if;
end;
$$;

-- The products that a query names or describes. "A keyboard and a mouse" is two things, unless
-- one product is both. `stems` is null for a whole name or a SKU.
create or replace function internal.match_products(
    p_query text, out ids bigint[], out stems text[], out exact boolean)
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

    select * into ids, stems, exact from internal.match_words(p_query);
    if exact or cardinality(v_parts) not between 2 and 8 then
        return;
    end if;

    ids := '{}';
    exact := true;
    foreach v_part in array v_parts loop
        v_match := internal.match_words(v_part);
        continue when v_match.exact and v_match.stems = '{}';
        ids := array(select unnest(ids) union select unnest(v_match.ids));
        exact := exact and v_match.exact;
    end loop;
end;
$$;
