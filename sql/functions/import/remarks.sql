-- How an import's steps refuse a row or leave a note, in the file's own terms. See import.sql.

-- "Row 7" in CSV, "Entry 7" in JSON.
create or replace function internal.import_place(p_row bigint)
returns text
language plpgsql
as $$
begin
    return (select findings ->> 'unit' from pg_temp.import_run) || ' ' || p_row;
end;
$$;

-- The name of the file's column that holds a field, or null.
create or replace function internal.import_column(p_field text)
returns text
language plpgsql
as $$
begin
    return (select c ->> 'name'
              from pg_temp.import_run, jsonb_array_elements(findings -> 'columns') c
             where c ->> 'field' = p_field limit 1);
end;
$$;

create or replace function internal.refuse_import(p_row bigint, p_field text, p_cause text)
returns void
language plpgsql
as $$
begin
    raise sqlstate 'PT422' using message = format(
        '%s%s: %s', internal.import_place(p_row),
        ', column “' || internal.import_column(p_field) || '”', p_cause);
end;
$$;

create or replace function internal.note_import(p_count bigint, p_note text)
returns void
language plpgsql
as $$
begin
    update pg_temp.import_run set notes = notes || to_jsonb(format(p_note, p_count))
     where p_count > 0;
end;
$$;
