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

select * from finish();
