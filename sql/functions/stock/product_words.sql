-- The catalogue's words, by which the stockroom shortlists products: whole words, so "headphones" is
-- not "phone", with one typo a word forgiven. Customers' questions go through the search index.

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
