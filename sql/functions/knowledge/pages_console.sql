-- The Pages tab of the Knowledge screen. See pages.sql.

create or replace function internal.page_summary(p data.page)
returns jsonb
language sql stable
as $$
    select jsonb_build_object(
        'id', p.id, 'source', p.source, 'origin', p.origin, 'title', p.title, 'url', p.url,
        'sitemap_id', p.sitemap_id, 'read_at', p.read_at, 'failure', p.failure,
        'is_excluded', p.is_excluded,
        'is_pending', not p.is_excluded and (
            not p.is_published or p.failure is null and (
                p.read_at is null or (p.due_at <> p.read_at + interval '1 day') is true)),
        'blocks', (select count(*) from data.page_block where page_id = p.id));
$$;

create or replace function staff.list_pages(p_session text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_staff(p_session);
    select jsonb_build_object('pages', coalesce(jsonb_agg(
               internal.page_summary(p)
               order by is_excluded, failure is null, origin <> 'sitemap',
                        lower(coalesce(title, source))), '[]'))
      from data.page p;
$$;

create or replace function staff.get_page(p_session text, p_id bigint)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_page data.page;
begin
    perform internal.require_staff(p_session);
    select * into v_page from data.page where id = p_id;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such page.';
    end if;
    return jsonb_build_object('page', internal.page_summary(v_page), 'blocks', (
        select coalesce(jsonb_agg(jsonb_build_object('heading', heading, 'section', section,
                                                     'kind', kind, 'text', text)
                                  order by position), '[]')
          from data.page_block where page_id = p_id));
end;
$$;

create or replace function staff.add_page_address(p_session text, p_address text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform internal.audit(internal.require_owner(p_session), 'page.add',
                           jsonb_build_object('source', p_address));
    return jsonb_build_object('id', internal.add_page_address(p_address, now()));
end;
$$;

-- A file of the same name takes the earlier one's place.
create or replace function staff.save_page_file(p_session text, p_name text, p_reading jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_saved jsonb;
begin
    perform internal.audit(internal.require_owner(p_session), 'page.add',
                           jsonb_build_object('source', p_name));
    if exists (select from data.page where source = p_name and origin <> 'file') then
        raise sqlstate 'PT409' using message = 'That is the name of a page on the web.';
    end if;
    v_saved := admin.save_page_file(p_name, p_reading);
    perform jobs.publish_pages();
    return v_saved;
end;
$$;

-- Fetches it again now, and takes it back if it was removed.
create or replace function staff.refresh_page(p_session text, p_id bigint)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform internal.require_owner(p_session);
    if staff.get_page(p_session, p_id) #>> '{page,origin}' = 'file' then
        raise sqlstate 'PT409' using message = 'To bring a file up to date, upload it again.';
    end if;
    update data.page
       set is_excluded = false, failure = null, due_at = case when origin <> 'platform' then now() end
     where id = p_id;
    return jsonb_build_object('id', p_id);
end;
$$;

-- What a sitemap or the platform lists is only emptied and marked, or it would come back.
create or replace function staff.remove_page(p_session text, p_id bigint)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_source text := staff.get_page(p_session, p_id) #>> '{page,source}';
begin
    perform pg_advisory_xact_lock(hashtextextended('publish pages', 0));
    delete from data.page where id = p_id and sitemap_id is null and origin <> 'platform';
    update data.page
       set is_excluded = true, reading = '[]', read_at = null, failure = null, due_at = null
     where id = p_id;
    perform internal.publish_pages();
    perform internal.audit(v_owner, 'page.remove', jsonb_build_object('source', v_source));
    return jsonb_build_object('id', p_id);
end;
$$;
