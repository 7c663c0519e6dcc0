-- What the console's lists and forms share.

-- Lists are fetched with one row to spare, which tells whether another page follows.
create or replace function internal.page_of(p_name text, p_rows jsonb)
returns jsonb
language sql immutable
as $$
    select jsonb_build_object(p_name, coalesce(p_rows - 50, '[]'),
                              'more', coalesce(jsonb_array_length(p_rows) > 50, false));
$$;

-- A form sends an empty text for a field that is cleared.
create or replace function internal.form_values(p_form jsonb)
returns jsonb
language sql immutable
as $$
    select coalesce(jsonb_object_agg(key, nullif(btrim(value), '')), '{}')
      from jsonb_each_text(p_form);
$$;

-- In lower case and without accents.
create or replace function internal.fold(p_text text)
returns text
language sql immutable
as $$
    select case when octet_length(p_text) = length(p_text) then lower(p_text)
                else regexp_replace(normalize(translate(replace(lower(p_text), 'ß', 'ss'), 'øłđı’', 'oldi'''),
                                              nfkd), '[\u0300-\u036f]', '', 'g') end;
$$;

-- LIKE patterns that a folded text fits if it holds every word of the query.
create or replace function internal.word_patterns(p_query text)
returns text[]
language sql immutable
as $$
    select array(select '%' || regexp_replace(word, '[%_\\]', '\\\&', 'g') || '%'
                   from regexp_split_to_table(internal.fold(p_query), '\s+') word);
$$;

create or replace function internal.require_one_of(
    p_what text, p_value text, variadic p_choices text[])
returns void
language plpgsql immutable
as $$
begin
    if p_value <> all (p_choices) then
        raise sqlstate 'PT400' using message =
            format('The %s must be one of: %s.', p_what, array_to_string(p_choices, ', '));
    end if;
end;
$$;
