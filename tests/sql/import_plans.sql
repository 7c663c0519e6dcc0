-- A large import reads each row a bounded number of times, whatever the statistics say.
select no_plan();

create function pg_temp.import_orders(p_count int) returns void
language plpgsql as $$
begin
    perform admin.begin_import('orders', false);
    insert into import_row (row_no, number, email, total, item_name, tracking_number)
    select n, '#' || n, 'buyer@example.com', 5, 'Pot', 'T' || n from generate_series(1, p_count) n;
    perform intake.prepare(jsonb_build_object('rows', p_count, 'notes', '[]'::jsonb));
    while (intake.advance() ->> 'share')::float < 1 loop
    end loop;
end;
$$;

-- What autovacuum finds after a preview, or during a first import: many pages and no rows.
delete from data.customer_order;
savepoint preview;
do $$ begin perform pg_temp.import_orders(12000); end $$;
rollback to preview;
analyze data.customer_order, data.order_item, data.shipment;

do $$ begin perform pg_temp.import_orders(12000); end $$;
select is(count(*), 12000::bigint, 'all is imported') from data.shipment;
select cmp_ok(sum(seq_tup_read + coalesce(idx_tup_fetch, 0)), '<', 12000 * 100::numeric,
              'no join is quadratic')
  from pg_stat_xact_user_tables;

-- Nor does a page from a platform read the orders that came before it.
update data.customer_order set platform_key = 'woocommerce:' || code;
create temp view rows_read as
select seq_tup_read + idx_tup_fetch as count from pg_stat_xact_user_tables where relname = 'customer_order';
create temp table before as table rows_read;
select internal.link_orders('woocommerce', jsonb_agg(jsonb_build_object(
           'id', n, 'paid', 5, 'rows', jsonb_build_array(jsonb_build_object('number', n)))), true)
  from generate_series(1, 100) n;
select cmp_ok(r.count - b.count, '<', 1000::bigint, 'a page reads only its own orders')
  from rows_read r, before b;

-- Nor are products compared pair by pair once a list of them outgrows the memory for a hash.
create function pg_temp.import_products(p_with_skus boolean) returns void
language plpgsql as $$
begin
    drop table if exists import_run, import_row, import_product, import_stocked, import_namesake;
    perform admin.begin_import('products', false);
    set local work_mem = '64kB';
    insert into import_row (row_no, sku, name, price)
    select n, case when p_with_skus then 'P-' || n end, 'Pot ' || n, 5 from generate_series(1, 5000) n;
    perform intake.prepare(jsonb_build_object('rows', 5000, 'notes', '[]'::jsonb));
    while (intake.advance() ->> 'share')::float < 1 loop
    end loop;
end;
$$;

create function pg_temp.blocks_spilt(p_with_skus boolean) returns bigint
language plpgsql as $$
declare
    v_plan json;
begin
    execute format('explain (analyze, buffers, format json) select pg_temp.import_products(%L)',
                   p_with_skus) into v_plan;
    return v_plan -> 0 -> 'Plan' ->> 'Temp Read Blocks';
end;
$$;

set local client_min_messages = warning;
set local application_name = 'shopdesk-admin';
select cmp_ok(pg_temp.blocks_spilt(true), '<', 10000::bigint, 'new products with SKUs');
select cmp_ok(pg_temp.blocks_spilt(false), '<', 10000::bigint, 'the same, known by name');

select * from finish();
