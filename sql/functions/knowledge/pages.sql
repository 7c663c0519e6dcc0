-- The shop's own pages. A reading is what fcgi-app/intake/page makes of one. It is stored whole,
-- and publishing then puts its blocks in data.page_block, less those that are the site's furniture.

create or replace function internal.add_page(p_source text, p_origin text, p_sitemap bigint)
returns bigint
language plpgsql
as $$
declare
    v_id bigint := (select id from data.page where source = p_source);
begin
    if v_id is not null then
        return v_id;
    elsif (select count(*) from data.page) >= 2000 then
        raise sqlstate 'PT409' using message = 'A shop may have 2,000 pages. Remove some first.';
    end if;
    insert into data.page (source, origin, sitemap_id) values (p_source, p_origin, p_sitemap)
        on conflict (source) do update set source = excluded.source
    returning id into v_id;
    return v_id;
end;
$$;

create or replace function internal.save_reading(p_id bigint, p_reading jsonb)
returns jsonb
language plpgsql
as $$
declare
    v_url text := substring(p_reading ->> 'url' from '^https?://\S+$');
    v_title text := p_reading ->> 'title';
    v_outcome text;
begin
    select case when read_at is null then 'added'
                when (reading, title, url) is distinct from (p_reading -> 'blocks', v_title, v_url)
                then 'updated' else 'unchanged' end
      into v_outcome
      from data.page where id = p_id and not is_excluded for no key update;
    if not found then
        return '{}';
    end if;

    update data.page set read_at = now(), failure = null where id = p_id;
    if v_outcome <> 'unchanged' then
        update data.page
           set reading = p_reading -> 'blocks', title = v_title, url = v_url, is_published = false,
               is_marked = (p_reading ->> 'is_marked')::boolean
         where id = p_id;
        -- An older saved copy of the same page would contradict it.
        delete from data.page where origin = 'file' and url = v_url and title = v_title and id <> p_id;
    end if;
    return jsonb_build_object('id', p_id, 'outcome', v_outcome);
end;
$$;

-- Boilerplate that the markup did not mark is found by repetition: it stands at the top or foot of
-- most pages of a site. If pages mark it as content, as with "Questions? Ring us", the first of them
-- keeps it. Only blocks that have changed are rewritten.
create or replace function internal.publish_pages()
returns void
language plpgsql
set jit = off
as $$
begin
    perform pg_advisory_xact_lock(hashtextextended('publish pages', 0));
    update data.page set is_published = true where not is_published;

    with page as (
        select *, count(*) over (partition by site) as pages
          from (select id, title, is_marked, reading,
                       coalesce(substring(url from '//([^/]*)'), is_marked::text) as site
                  from data.page where reading <> '[]') p
    ), block as (
        select p.id as page_id, p.title, p.site, p.pages, p.is_marked, b.*
          from page p, rows from (jsonb_to_recordset(p.reading)
                                  as (heading text, section text, kind text, text text))
                       with ordinality as b (heading, section, kind, text, place)
    ), repeated as (
        select site, text, min(page_id) filter (where is_marked) as kept_by
          from block group by site, text, pages
        having count(distinct page_id) > pages / 2
           -- Two copies of one page repeat each other without being furniture.
           and count(distinct title) >= case when bool_or(is_marked) then 3 else 2 end
    ), judged as (
        select b.*, r.text is null or r.kept_by = b.page_id as is_own,
               min(place) filter (where r.text is null) over (partition by page_id) as first_own,
               max(place) filter (where r.text is null) over (partition by page_id) as last_own
          from block b left join repeated r using (site, text)
    ), wanted as (
        select page_id, row_number() over (partition by page_id order by place)::int as position,
               heading, section, kind, text
          from judged where is_own or first_own is null or place between first_own and last_own
    ), removed as (
        delete from data.page_block b
         where not exists (select from wanted w where (w.page_id, w.position) = (b.page_id, b.position))
    )
    insert into data.page_block (page_id, position, heading, section, kind, text)
    select * from wanted
    except select page_id, position, heading, section, kind, text from data.page_block
        on conflict (page_id, position) do update
       set (heading, section, kind, text) =
           (excluded.heading, excluded.section, excluded.kind, excluded.text);
end;
$$;

create or replace function jobs.publish_pages()
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.publish_pages() where exists (select from data.page where not is_published);
$$;

-- A page that a sitemap listed becomes the owner's own, and stays if the sitemap goes.
create or replace function internal.add_page_address(p_address text, p_due timestamptz)
returns bigint
language plpgsql
as $$
declare
    v_id bigint := internal.add_page(p_address, 'address', null);
begin
    update data.page set sitemap_id = null, is_excluded = false, due_at = p_due, failure = null
     where id = v_id;
    return v_id;
end;
$$;

-- Claims the page that has been due longest, as {source}. If the fetch is cut off, it is due again in
-- an hour.
create or replace function jobs.claim_page()
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.page set due_at = now() + interval '1 hour'
     where id = (select id from data.page where due_at <= now()
                  order by read_at is not null, due_at limit 1 for no key update skip locked)
    returning jsonb_build_object('source', source);
$$;

-- A page that was removed while it was being fetched stays removed.
create or replace function jobs.save_fetched_page(p_address text, p_reading jsonb)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.page set due_at = now() + interval '1 day'
     where source = p_address and due_at is not null;
    select internal.save_reading((select id from data.page where source = p_address), p_reading);
$$;

-- Notes a failed fetch. The page keeps the text that was last read.
create or replace function jobs.fail_page(p_address text, p_failure text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.page
       set failure = p_failure,
           due_at = case when due_at is not null then now() + interval '6 hours' end
     where source = p_address;
$$;

-- Makes the sitemap's pages those that it now lists, and returns the addresses to fetch.
create or replace function jobs.save_sitemap(p_address text, p_listed jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_id bigint;
begin
    update data.page set origin = 'sitemap', reading = '[]' where source = p_address
    returning id into v_id;
    if not found then
        return '[]';
    end if;
    delete from data.page where sitemap_id = v_id and not p_listed ? source and not is_excluded;
    perform internal.add_page(address, 'address', v_id) from jsonb_array_elements_text(p_listed) address;
    return (select coalesce(jsonb_agg(source order by read_at nulls first, id), '[]')
              from data.page where sitemap_id = v_id and not is_excluded);
end;
$$;

create or replace function jobs.finish_sitemap(p_address text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.page set read_at = now(), failure = null, due_at = now() + interval '1 day'
     where source = p_address;
$$;

-- With no reading, the page is gone or empty.
create or replace function intake.save_platform_page(p_source text, p_reading jsonb)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    if p_reading is null then
        delete from data.page where source = p_source and origin = 'platform' and not is_excluded;
    else
        perform internal.save_reading(internal.add_page(p_source, 'platform', null), p_reading);
        perform jobs.publish_pages();
    end if;
end;
$$;

-- The command fetches the address itself, so it is not yet due.
create or replace function admin.add_page_address(p_address text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.add_page_address(p_address, now() + interval '1 hour');
$$;

create or replace function admin.drop_unread_page(p_address text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    delete from data.page p
     where source = p_address and read_at is null
       and not exists (select from data.page where sitemap_id = p.id and read_at is not null);
$$;

create or replace function admin.save_page_file(p_path text, p_reading jsonb)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.save_reading(internal.add_page(p_path, 'file', null), p_reading);
$$;

-- Given the sources to keep, removes all others but a platform's.
create or replace function admin.finish_pages(p_keep jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_removed int;
begin
    delete from data.page where not p_keep ? source and sitemap_id is null and origin <> 'platform';
    get diagnostics v_removed = row_count;
    perform internal.publish_pages();
    perform internal.audit(null, 'import', jsonb_build_object('kind', 'pages', 'removed', v_removed));
    return jsonb_build_object('removed', v_removed);
end;
$$;
