-- Importing the FAQ: rows become the entries that internal.import_faq takes. See import.sql.

create or replace function internal.stage_faq()
returns void
language plpgsql
as $$
begin
    create temp table import_row (
        row_no bigint, id text, question text, answer text, keywords text, examples text
    ) on commit drop;
end;
$$;

-- A cell holds one phrase a line; if it has one line, they are split at `p_separators`.
create or replace function internal.cell_phrases(p_cell text, p_separators text)
returns jsonb
language sql immutable
as $$
    select to_jsonb(regexp_split_to_array(
        p_cell, case when p_cell ~ '\n' then '\n+' else p_separators end));
$$;

create or replace function internal.merge_faq()
returns void
language plpgsql
as $$
declare
    v_still_demo text[] := array(
        select e.id from data.faq_entry e join pg_temp.import_row using (id, question, answer)
         where e.is_demo);
    v_counts jsonb;
    v_displaced int;
begin
    perform internal.refuse_import(row_no, field, cause)
       from pg_temp.import_row, lateral (values
            (answer is null, 'answer', 'the answer is missing.'),
            (length(answer) > 8000, 'answer', 'the answer is over 8,000 characters.'),
            (length(question) > 500, 'question', 'the question is over 500 characters.')
            ) as rule (is_broken, field, cause)
      where is_broken;

    select internal.import_faq(
               jsonb_agg(jsonb_build_object(
                   'id', id, 'question', question, 'answer', answer,
                   'keywords', internal.cell_phrases(keywords, '[,;|]'),
                   'examples', internal.cell_phrases(examples, '\|')) order by row_no),
               (select replaces from pg_temp.import_run), count(*) = cardinality(v_still_demo))
      into v_counts
      from pg_temp.import_row;

    -- The demo's entries do not become the shop's by a trip through a spreadsheet, and they give
    -- way to the shop's own answer to the same question.
    update data.faq_entry set is_demo = true where id = any (v_still_demo) and not is_demo;
    delete from data.faq_entry
     where is_demo
       and lower(question) in (select lower(question) from data.faq_entry where not is_demo);
    get diagnostics v_displaced = row_count;

    update pg_temp.import_run
       set added = (v_counts ->> 'added')::int, updated = (v_counts ->> 'updated')::int,
           unchanged = (v_counts ->> 'unchanged')::int,
           removed = (v_counts ->> 'removed')::int + v_displaced,
           sample = (select jsonb_agg(s) from (select question, left(answer, 200) as answer
                                                 from pg_temp.import_row order by row_no limit 8) s);
end;
$$;
