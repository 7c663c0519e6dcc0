-- How `migrate` drops what the scripts no longer define.
--
-- data.defined_function names the functions that the scripts defined last time; the triggers that
-- call them count as ours too. Nothing else is ever dropped. To learn what the scripts define now,
-- `migrate` rehearses: under a savepoint it clears ours away, runs the scripts, notes what has
-- appeared, and rolls back. What is unchanged is then replaced in place, so that running workers and
-- users' own views keep hold of it.

-- `shape` is the part of a definition that CREATE OR REPLACE cannot always change.
create or replace temporary view definition as
with routine as (
    select p.oid, p.pronamespace::regnamespace || '.' || p.proname as function_name
      from pg_proc p
     where p.prokind = 'f'
       and p.pronamespace not in ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
)
select function_name, 'function' as kind, oid::regprocedure::text as name,
       format('%s(%s) %s', function_name, pg_get_function_arguments(oid), pg_get_function_result(oid))
           as shape
  from routine
union all
select function_name, 'trigger', format('%I on %s', t.tgname, t.tgrelid::regclass),
       pg_get_triggerdef(t.oid)
  from pg_trigger t join routine r on r.oid = t.tgfoid join pg_class c on c.oid = t.tgrelid
 where c.relnamespace = to_regnamespace('data') and t.tgparentid = 0;

-- For the rehearsal alone, which is rolled back. Returns the shapes that are left.
create or replace function pg_temp.clear_definitions()
returns jsonb
language plpgsql
as $$
declare
    v_all text := (select string_agg(d.name, ', ') from pg_temp.definition d
                    where kind = 'function' and function_name in (table data.defined_function));
begin
    if v_all is not null then
        execute format('drop function %s cascade', v_all);
    end if;
    return (select coalesce(jsonb_agg(shape), '[]') from pg_temp.definition);
end;
$$;

-- {shape: function's name} of all that is not among `p_before`.
create or replace function pg_temp.definitions_since(p_before jsonb)
returns jsonb
language sql
as $$
    select jsonb_object_agg(shape, function_name) from pg_temp.definition where not p_before ? shape;
$$;

-- Returns the names of the functions that had to stay, because something depends on them.
create or replace function pg_temp.drop_definitions_except(p_wanted jsonb)
returns text[]
language plpgsql
as $$
declare
    v_old record;
    v_kept text[] := '{}';
begin
    for v_old in
        select * from pg_temp.definition
         where function_name in (table data.defined_function) and not p_wanted ? shape
         order by kind = 'function'
    loop
        begin
            execute format('drop %s %s', v_old.kind, v_old.name);
        exception when dependent_objects_still_exist then
            v_kept := v_kept || v_old.function_name;
        end;
    end loop;
    return v_kept;
end;
$$;

-- After the scripts, whose new views may have let go of an old function.
create or replace function pg_temp.record_definitions(p_wanted jsonb)
returns void
language plpgsql
as $$
declare
    v_kept text[] := pg_temp.drop_definitions_except(p_wanted);
begin
    if v_kept <> '{}' then
        raise warning 'shopdesk no longer has %, but an object of yours uses it, so it stays.',
            array_to_string(v_kept, ', ');
    end if;
    delete from data.defined_function;
    insert into data.defined_function
    select value from jsonb_each_text(p_wanted) union select unnest(v_kept);
end;
$$;
