-- Exports, under the column names that an import knows, so that importing one changes nothing.

-- Three decimals get a fourth, or an import could read 1.250 as 1250.
create or replace function internal.exported_number(p_number numeric)
returns numeric
language sql immutable
as $$
    select case when scale(p_number) = 3 then round(p_number, 4) else p_number end;
$$;

-- In the shop's zone, as a spreadsheet reads a time. In the hour that a clock change repeats, only
-- an offset can say which is meant.
create or replace function internal.exported_time(p_time timestamptz, p_zone text)
returns text
language sql stable
as $$
    select case when p_time at time zone p_zone at time zone p_zone = p_time
                then replace(to_json(p_time at time zone p_zone) #>> '{}', 'T', ' ')
                else to_json(p_time) #>> '{}' end;
$$;

create or replace function internal.tag_list(p_tags text[])
returns text
language sql immutable
as $$
    select string_agg(regexp_replace(tag, '[,;|]', '\\\&', 'g'), ', ') from unnest(p_tags) tag;
$$;

create or replace function internal.begin_export(p_session text, p_kind text)
returns void
language sql
as $$
    select internal.audit(internal.require_owner(p_session), 'export',
                          jsonb_build_object('kind', p_kind));
$$;

create or replace function admin.export_products()
returns table (sku text, name text, category text, price numeric, stock numeric, available text,
               published text, warranty text, specs text, description text, source_key text,
               family text, option1_name text, option1 text, option2_name text, option2 text,
               option3_name text, option3 text, option4_name text, option4 text, option5_name text,
               option5 text, tags text, image_url text, url text, url_path text,
               regular_price numeric, allows_backorder text, stock_pool text)
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select sku, name, category, internal.exported_number(price), internal.exported_number(stock),
           is_available::text, is_active::text, warranty, specs, description, source_key, family,
           options #>> '{0,name}', options #>> '{0,value}', options #>> '{1,name}',
           options #>> '{1,value}', options #>> '{2,name}', options #>> '{2,value}',
           options #>> '{3,name}', options #>> '{3,value}', options #>> '{4,name}',
           options #>> '{4,value}', internal.tag_list(tags), image_url, url, url_path,
           internal.exported_number(regular_price), allows_backorder::text, stock_pool
      from data.product order by id;
$$;

-- An order has as many rows as it has items or parcels, and each row repeats the order's fields.
create or replace function admin.export_orders()
returns table (number text, status text, email text, customer_name text, shipping_address text,
               total numeric, currency text, placed_at text, shipped_at text, delivered_at text,
               eta text, item_name text, item_sku text, item_quantity numeric, item_price numeric,
               tracking_number text, carrier text, tracking_url text)
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select o.number, o.status, o.email, o.customer_name, o.shipping_address,
           internal.exported_number(o.total), o.currency, internal.exported_time(o.placed_at, time_zone),
           internal.exported_time(o.shipped_at, time_zone), internal.exported_time(o.delivered_at, time_zone),
           to_char(o.eta, 'YYYY-MM-DD'), line.name, line.sku,
           internal.exported_number(line.quantity), internal.exported_number(line.price),
           line.tracking_number, line.carrier, line.tracking_url
      from data.customer_order o
      cross join (select time_zone from data.shop limit 1) shop
      left join lateral (
               select * from (select row_number() over (order by line_no) as nth, *
                                from data.order_item where order_id = o.id) item
                 full join (select row_number() over (order by tracking_number) as nth, *
                              from data.shipment where order_id = o.id) parcel using (nth)
           ) line on true
     order by o.id, line.nth;
$$;

create or replace function admin.export_faq()
returns table (id text, question text, answer text, keywords text, examples text)
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select id, question, answer, array_to_string(keywords, E'\n'), array_to_string(examples, E'\n')
      from data.faq_entry order by id;
$$;

create or replace function staff.export_products(p_session text)
returns table (sku text, name text, category text, price numeric, stock numeric, available text,
               published text, warranty text, specs text, description text, source_key text,
               family text, option1_name text, option1 text, option2_name text, option2 text,
               option3_name text, option3 text, option4_name text, option4 text, option5_name text,
               option5 text, tags text, image_url text, url text, url_path text,
               regular_price numeric, allows_backorder text, stock_pool text)
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.begin_export(p_session, 'products');
    select * from admin.export_products();
$$;

create or replace function staff.export_orders(p_session text)
returns table (number text, status text, email text, customer_name text, shipping_address text,
               total numeric, currency text, placed_at text, shipped_at text, delivered_at text,
               eta text, item_name text, item_sku text, item_quantity numeric, item_price numeric,
               tracking_number text, carrier text, tracking_url text)
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.begin_export(p_session, 'orders');
    select * from admin.export_orders();
$$;

create or replace function staff.export_faq(p_session text)
returns table (id text, question text, answer text, keywords text, examples text)
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.begin_export(p_session, 'faq');
    select * from admin.export_faq();
$$;
