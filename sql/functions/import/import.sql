-- An import is one transaction, so it loads whole or not at all, and a preview rolls it back:
--
--   a begin_import function   checks who is asking, and makes the temporary tables
--   COPY import_row           the file's rows, as fcgi-app/intake/import has cleaned them
--   intake.prepare            looks the rows over
--   intake.advance            merges some of them; repeated until the share done is 1
--   intake.finish             removes what --replace removes, and reports
--
-- A null in import_row means that the file says nothing, so what is stored stays.

create or replace function internal.begin_import(p_kind text, p_source text, p_staff bigint,
                                                 p_replace boolean)
returns void
language plpgsql
as $$
declare
    v_lock bigint := hashtextextended('import ' || p_kind, 0);
begin
    if p_source = 'file' and not pg_try_advisory_xact_lock(v_lock) then
        raise sqlstate 'PT409' using message =
            format('Another import of %s is running. Try again when it has finished.', p_kind);
    elsif p_kind = 'products' then
        perform pg_advisory_xact_lock(v_lock); -- A product without an SKU has no unique key.
    end if;
    -- A time without an offset is the shop's.
    perform set_config('timezone', time_zone, true), set_config('jit', 'off', true),
            set_config('work_mem', '16MB', true)
       from data.shop;

    create temp table import_run on commit drop as
    select p_kind as kind, p_source as source, p_staff as staff_id, p_replace as replaces,
           '{}'::jsonb as findings, 0::bigint as rows_done, ''::text collate "C" as last_code,
           0 as added, 0 as updated, 0 as unchanged, 0 as removed, 0 as outdated, 0 as anonymous,
           '[]'::jsonb as notes, '[]'::jsonb as sample;
    case p_kind
        when 'products' then perform internal.stage_products();
        when 'orders' then perform internal.stage_orders();
        when 'faq' then perform internal.stage_faq();
    end case;
    grant insert on pg_temp.import_row to session_user;
end;
$$;

create or replace function admin.begin_import(p_kind text, p_replace boolean)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.begin_import(p_kind, 'file', null, p_replace);
$$;

-- Any colleague, or a token of that role, may send orders by the API. The rest is the owner's.
create or replace function staff.begin_import(p_session text, p_kind text, p_source text,
                                              p_replace boolean)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
begin
    if (p_kind, p_source, p_replace) <> ('orders', 'api', false) then
        perform internal.require_owner(p_session);
    end if;
    perform internal.begin_import(p_kind, p_source, v_staff, p_replace);
end;
$$;

-- The steps run as the owner, so they must not work on tables of the caller's own making.
create or replace function internal.open_import_kind()
returns text
language plpgsql
as $$
begin
    if not exists (select from pg_class
                    where oid = to_regclass('pg_temp.import_run')
                      and pg_get_userbyid(relowner) = current_user) then
        raise sqlstate 'PT403' using message = 'No import has been opened.';
    end if;
    return (select kind from pg_temp.import_run);
end;
$$;

-- `p_findings` is the reader's: its count of rows, its notes, and which column held which field.
create or replace function intake.prepare(p_findings jsonb)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_kind text := internal.open_import_kind();
begin
    update pg_temp.import_run set findings = p_findings, notes = p_findings -> 'notes';
    -- A worker's triggers may hold plans that scan a table, made while it had a handful of rows.
    if (p_findings ->> 'rows')::bigint > 1000 then
        discard plans;
    end if;
    if v_kind = 'orders' then
        perform internal.complete_order_numbers();
        create index on pg_temp.import_row (code, row_no);
    end if;
end;
$$;

create or replace function intake.advance()
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_rows bigint;
begin
    case internal.open_import_kind()
        when 'products' then perform internal.merge_products();
        when 'faq' then perform internal.merge_faq();
        when 'orders' then v_rows := internal.merge_some_orders();
    end case;
    update pg_temp.import_run
       set rows_done = coalesce(rows_done + nullif(v_rows, 0), (findings ->> 'rows')::bigint);
    return (select jsonb_build_object('share', rows_done / (findings ->> 'rows')::float)
              from pg_temp.import_run);
end;
$$;

create or replace function intake.hear(p_source text, p_summary text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    insert into data.import_source (name, heard_at, summary)
    values (p_source, clock_timestamp(), p_summary)
        on conflict (name) do update set heard_at = excluded.heard_at, summary = excluded.summary;
$$;

-- Anyone can cause this, so it writes at most once a minute.
create or replace function intake.note_refusal(p_source text, p_refusal text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    insert into data.import_source (name, refused_at, refusal)
    select p_source, now(), p_refusal
     where not exists (select from data.import_source
                        where name = p_source and refused_at > now() - interval '1 minute')
        on conflict (name) do update
       set refused_at = excluded.refused_at, refusal = excluded.refusal;
$$;

create or replace function intake.finish()
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_kind text := internal.open_import_kind();
    v_run record;
    v_counts jsonb;
begin
    if v_kind = 'orders' then
        perform internal.finish_orders();
    end if;
    select * into v_run from pg_temp.import_run;
    if v_run.source = 'file' and (select is_demo from data.shop) then
        v_run.notes := v_run.notes || to_jsonb(
            'Remove the demo shop before going live: until then customers are told of its products '
            'and policies, and an order number alone may show an order''s status.'::text);
    end if;

    v_counts := jsonb_build_object('kind', v_kind, 'added', v_run.added, 'updated', v_run.updated,
                                   'unchanged', v_run.unchanged, 'removed', v_run.removed);
    if v_run.source = 'file' then
        perform internal.audit(v_run.staff_id, 'import', v_counts);
    end if;
    perform intake.hear(v_run.source, format(
        '%s: %s new, %s changed', replace(initcap(v_kind), 'Faq', 'FAQ'), v_run.added, v_run.updated));
    return v_counts || jsonb_build_object('notes', v_run.notes, 'sample', v_run.sample);
end;
$$;

create or replace function staff.import_sources(p_session text)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform internal.require_staff(p_session);
    return jsonb_build_object('sources', (
        select jsonb_agg(to_jsonb(s) - 'place' order by place)
          from (select * from unnest('{shopify,woocommerce,api,file}'::text[])
                              with ordinality as known (name, place)
                  left join data.import_source using (name)) s));
end;
$$;
