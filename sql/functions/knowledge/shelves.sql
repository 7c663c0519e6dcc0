-- Hands the FAQ, the pages and the products to the search index, and keeps their vectors.

create or replace function internal.mark_shelf()
returns trigger
language plpgsql
as $$
begin
    insert into data.search_mark (shelf) values (tg_argv[0]);
    return null;
end;
$$;

create or replace trigger mark_shelf
after insert or update or delete or truncate on data.faq_entry
for each statement execute function internal.mark_shelf('texts');

create or replace trigger mark_shelf
after insert or update or delete or truncate on data.page_block
for each statement execute function internal.mark_shelf('texts');

create or replace trigger mark_shelf after update on data.page
for each row when ((old.title, old.url) is distinct from (new.title, new.url))
execute function internal.mark_shelf('texts');

-- All of a product that the index holds. Its stock is not: that is read when a customer asks.
create or replace function internal.indexed_part(p data.product)
returns text
language sql immutable
as $$
    select row(p.is_active, p.name, p.sku, p.family, p.category, p.tags, p.options, p.description,
               p.specs, p.warranty, p.price, p.regular_price, p.is_demo)::text;
$$;

create or replace function internal.mark_products()
returns trigger
language plpgsql
as $$
begin
    insert into data.search_mark (shelf) select 'products' from changed_rows limit 1;
    return null;
end;
$$;

create or replace function internal.mark_changed_products()
returns trigger
language plpgsql
as $$
begin
    insert into data.search_mark (shelf)
    select 'products'
     where exists (select md5(internal.indexed_part(n)) from new_rows n
                   except select md5(internal.indexed_part(o)) from old_rows o);
    return null;
end;
$$;

create or replace trigger mark_new_products after insert on data.product
    referencing new table as changed_rows execute function internal.mark_products();
create or replace trigger mark_deleted_products after delete on data.product
    referencing old table as changed_rows execute function internal.mark_products();
create or replace trigger mark_changed_products after update on data.product
    referencing new table as new_rows old table as old_rows
    execute function internal.mark_changed_products();

-- {texts: {file, version}, products: {file, version}}
create or replace function common.search_shelves()
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
begin
    return (
        select jsonb_object_agg(s.name, jsonb_build_object(
                   'file', md5(current_database() || s.id) || '.index',
                   'version', (select bit_xor(mark) from data.search_mark where shelf = s.name)))
          from data.search_shelf s);
end;
$$;

-- One JSON value for each FAQ entry and each page.
create or replace function jobs.shelved_texts()
returns setof json
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    (select json_build_object('id', id, 'question', question, 'answer', answer,
                              'phrasings', examples || keywords)
       from data.faq_entry order by id)
    union all
    (select json_build_object('id', p.id::text, 'title', coalesce(p.title, p.source), 'url', p.url,
                              'blocks', json_agg(b order by b.position))
       from data.page p join data.page_block b on b.page_id = p.id
      group by p.id order by p.id);
$$;

-- One JSON value for each product with its variants; the shop's own before the demo's.
create or replace function jobs.shelved_products()
returns setof json
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select json_build_object(
               'title', coalesce(family, name), 'of', count(*) over (),
               'labels', concat_ws(', ', min(category), min(nullif(array_to_string(tags, ', '), ''))),
               'options', string_agg(distinct jsonb_path_query_array(options, '$[*].value')::text, ' '),
               'codes', array_remove(array_agg(name) || array_agg(sku), null),
               'description', left(min(description), 20000), 'specs', left(min(specs), 4000),
               'warranty', min(warranty), 'least_price', min(price), 'most_price', max(price),
               'is_on_sale', bool_or(regular_price > price))
      from data.product
     where is_active
     group by coalesce(family, name)
     order by bool_and(is_demo), min(id);
$$;

create or replace function jobs.stored_vectors(p_shelf text, p_model text, p_digests bigint[])
returns table (digest bigint, vector text)
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select v.digest, encode(v.vector, 'base64')
      from data.text_vector v
     where v.shelf = p_shelf and v.model = p_model and v.digest = any (p_digests);
$$;

-- Takes {digest: vector in base64}.
create or replace function jobs.store_vectors(p_shelf text, p_model text, p_vectors jsonb)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    insert into data.text_vector (shelf, model, digest, vector)
    select p_shelf, p_model, key::bigint, decode(value, 'base64')
      from jsonb_each_text(p_vectors) order by key
        on conflict (shelf, model, digest) do update set vector = excluded.vector;
$$;

-- Forgets all vectors but these.
create or replace function jobs.keep_vectors(p_shelf text, p_model text, p_digests bigint[])
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    delete from data.text_vector v
     where v.shelf = p_shelf
       and (v.model <> p_model
            or not exists (select from unnest(p_digests) d where d = v.digest));
$$;

-- Notes how far a host's index is; it was read `p_age_ms` ago. Returns how many vectors are stored
-- beyond what it needs, once it is complete.
create or replace function jobs.report_shelf(p_shelf text, p_version bigint, p_age_ms bigint,
                                             p_units int, p_unencoded int)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    update data.search_shelf
       set read_at = clock_timestamp() - p_age_ms * interval '1 ms', read_version = p_version,
           units = p_units, unencoded = p_unencoded
     where name = p_shelf;
    with folded as (delete from data.search_mark where shelf = p_shelf returning mark)
    insert into data.search_mark (shelf, mark)
    select p_shelf, bit_xor(mark) from folded having count(*) > 0;

    if p_unencoded > 0 then
        return jsonb_build_object('spare', 0);
    end if;
    return jsonb_build_object(
        'spare', (select count(*) from data.text_vector where shelf = p_shelf) - p_units);
end;
$$;

-- Whether a jobs process is at work, has read what was stored up to `p_since`, and how many
-- sentences it has yet to encode.
create or replace function common.search_progress(p_since timestamptz default null)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select jsonb_build_object(
               'now', clock_timestamp(),
               -- The jobs process cannot see the caller's uncommitted changes, so there is nothing to
               -- wait for.
               'is_running', (p_since is null or pg_current_xact_id_if_assigned() is null)
                             and exists (select from pg_stat_activity
                                      where datname = current_database()
                                        and application_name = 'shopdesk-indexer'),
               'is_read', bool_and(coalesce(
                   read_version::text = common.search_shelves() #>> array[name, 'version']
                   or read_at > p_since, false)),
               'units', sum(units), 'unencoded', sum(unencoded))
      from data.search_shelf;
$$;
