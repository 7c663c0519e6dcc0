-- Checking and loading the FAQ.

create or replace function internal.revise_faq_entry()
returns trigger
language plpgsql
as $$
begin
    new.revision := old.revision + 1;
    new.updated_at := now();
    return new;
end;
$$;

create or replace trigger revise_faq_entry
before update on data.faq_entry
for each row execute function internal.revise_faq_entry();

-- The trimmed, distinct texts of a JSON list, in their order. `p_where` begins any refusal.
create or replace function internal.faq_phrases(p_list jsonb, p_where text)
returns text[]
language plpgsql immutable
as $$
begin
    if p_list is null or p_list = 'null' then
        return '{}';
    end if;
    if jsonb_typeof(p_list) <> 'array'
       or p_list @? 'strict $[*] ? (@.type() != "string" && @.type() != "number")' then
        raise sqlstate 'PT400' using message = format('%s must be a list of texts.', p_where);
    end if;
    if jsonb_array_length(p_list) > 500
       or exists (select from jsonb_array_elements_text(p_list) t where length(t) > 500) then
        raise sqlstate 'PT400' using message =
            format('%s may hold at most 500 texts of 500 characters each.', p_where);
    end if;
    return array(
        select btrim(phrase, E' \t\r\n')
          from jsonb_array_elements_text(p_list) with ordinality as t (phrase, place)
         where phrase ~ '\S'
         group by 1
         order by min(place));
end;
$$;

create or replace function internal.faq_text(p_entry jsonb, p_key text, p_most int, p_where text)
returns text
language plpgsql immutable
as $$
declare
    v_text text := btrim(p_entry ->> p_key, E' \t\r\n');
begin
    if coalesce(v_text, '') = '' then
        raise sqlstate 'PT400' using message = format('%s has no %s.', p_where, p_key);
    elsif jsonb_typeof(p_entry -> p_key) not in ('string', 'number') then
        raise sqlstate 'PT400' using message = format('%s: the %s must be text.', p_where, p_key);
    elsif length(v_text) > p_most then
        raise sqlstate 'PT400' using message =
            format('%s: the %s is longer than %s characters.', p_where, p_key, p_most);
    end if;
    return v_text;
end;
$$;

-- Checks one entry in its JSON form. Without an id it gets one that depends on the question
-- alone, so that loading it again updates it.
create or replace function internal.read_faq_entry(p_entry jsonb, p_where text)
returns data.faq_entry
language plpgsql immutable
as $$
declare
    v_entry data.faq_entry;
begin
    if jsonb_typeof(p_entry) <> 'object' then
        raise sqlstate 'PT400' using message =
            format('%s must be an object with a question and an answer.', p_where);
    end if;
    v_entry.question := internal.faq_text(p_entry, 'question', 500, p_where);
    v_entry.answer := internal.faq_text(p_entry, 'answer', 8000, p_where);
    v_entry.keywords := internal.faq_phrases(p_entry -> 'keywords', p_where || ': keywords');
    v_entry.examples := internal.faq_phrases(p_entry -> 'examples', p_where || ': examples');
    v_entry.id := case
        when p_entry ->> 'id' ~ '\S' then internal.faq_text(p_entry, 'id', 200, p_where)
        else btrim(left(regexp_replace(lower(v_entry.question), '[^a-z0-9]+', '-', 'g'), 40)
                   || '-' || left(md5(lower(v_entry.question)), 6), '-')
    end;
    return v_entry;
end;
$$;

-- Loads a list of entries, all or none. `p_replace` removes those that the list lacks.
create or replace function internal.import_faq(p_entries jsonb, p_replace boolean,
                                               p_is_demo boolean)
returns jsonb
language plpgsql
as $$
declare
    v_entries data.faq_entry[];
    v_repeated text;
    v_added int;
    v_updated int;
    v_removed int := 0;
begin
    if jsonb_typeof(p_entries) is distinct from 'array' then
        raise sqlstate 'PT400' using message = 'The FAQ must have a list named "entries".';
    elsif jsonb_array_length(p_entries) > 10000 then
        raise sqlstate 'PT413' using message = 'The FAQ may have at most 10,000 entries.';
    end if;
    v_entries := array(
        select internal.read_faq_entry(entry, 'Entry ' || place)
          from jsonb_array_elements(p_entries) with ordinality as t (entry, place));

    select min(question) into v_repeated
      from (select distinct id, question, answer, keywords, examples from unnest(v_entries)) e
     group by id having count(*) > 1 limit 1;
    if found then
        raise sqlstate 'PT400' using message = format(
            'Two different entries have the same id, or no id and the same question: "%s".',
            v_repeated);
    end if;

    with saved as (
        insert into data.faq_entry as e (id, question, answer, keywords, examples, is_demo)
        select distinct id, question, answer, keywords, examples, p_is_demo from unnest(v_entries)
            on conflict (id) do update
           set question = excluded.question, answer = excluded.answer,
               keywords = excluded.keywords, examples = excluded.examples,
               is_demo = excluded.is_demo
         where (e.question, e.answer, e.keywords, e.examples, e.is_demo)
               <> (excluded.question, excluded.answer, excluded.keywords, excluded.examples,
                   excluded.is_demo)
        returning revision
    )
    select count(*) filter (where revision = 1), count(*) filter (where revision > 1)
      into v_added, v_updated
      from saved;

    if p_replace then
        delete from data.faq_entry where id not in (select id from unnest(v_entries));
        get diagnostics v_removed = row_count;
    end if;
    return jsonb_build_object(
        'added', v_added, 'updated', v_updated, 'removed', v_removed,
        'unchanged', cardinality(v_entries) - v_added - v_updated);
end;
$$;
