-- Prints a line for each fault in a function's body. `migrate` checks none, so that the files may
-- come in any order.
create extension plpgsql_check;

create function pg_temp.faults_of(p_function oid)
returns setof text
language plpgsql
as $$
begin
    if (select lanname from pg_proc p join pg_language l on l.oid = prolang
         where p.oid = p_function) = 'sql' then
        execute pg_get_functiondef(p_function);
        return;
    end if;
    -- A trigger's function is checked against each table that it is attached to.
    return query
        select format('line %s: %s', c.lineno, c.message)
          from pg_proc p
          left join pg_trigger t on t.tgfoid = p.oid,
               lateral (select max(tgoldtable::text) as old, max(tgnewtable::text) as new
                          from pg_trigger where tgfoid = p.oid) named,
               plpgsql_check_function_tb(p.oid::regprocedure, coalesce(t.tgrelid, 0),
                                         fatal_errors => false, extra_warnings => false,
                                         oldtable => named.old, newtable => named.new) c
         where p.oid = p_function and (c.level = 'error' or c.message like 'unused variable%');
exception when others then
    return next sqlerrm;
end;
$$;

create temporary view ours as
select oid, prosrc ~ 'pg_temp\.' as is_import_step from pg_proc
 where pronamespace::regnamespace || '.' || proname in (table data.defined_function);

select distinct oid::regprocedure || ': ' || fault from ours, pg_temp.faults_of(oid) fault
 where not is_import_step;

-- The steps of an import work on temporary tables, which differ by kind. Each must fit one of
-- the kinds that have its tables.
create temporary table finding (function oid, kind text, fault text);
select format($$do $do$ begin
    perform admin.begin_import(%1$L, false);
    insert into finding select oid, %1$L, fault from ours
      left join pg_temp.faults_of(oid) fault on true where is_import_step;
end $do$ $$, kind) from unnest('{faq,orders,products}'::text[]) kind \gexec

select function::regprocedure || ': ' || min(fault)
  from (select function, kind, min(fault) as fault from finding group by function, kind
        having bool_and(fault is null or fault !~ 'relation "pg_temp')) by_kind
 group by function having count(fault) = count(*);
