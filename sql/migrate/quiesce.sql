-- Before a live shop is migrated. Locks taken one by one as the scripts run would deadlock with the
-- workers, and a customer's turn could be the victim. So take all or none, giving way long before
-- the deadlock detector wakes. New turns wait at the migration's own lock, so the traffic ebbs.
do $$
declare
    v_all text := (select string_agg(oid::regclass::text, ', ') from pg_class
                    where relnamespace in ('data'::regnamespace, 'report'::regnamespace)
                      and relkind in ('r', 'v') and pg_has_role(relowner, 'usage'));
begin
    set local lock_timeout = '50ms';
    for attempt in 1..100 loop
        begin
            execute format('lock table %s', v_all);
            set local lock_timeout to default;
            return;
        exception when lock_not_available then
            perform pg_sleep(0.05);
        end;
    end loop;
    raise sqlstate 'PT503' using message =
        'A backup, an import or a long query is using the database. Migrate when it has ended.';
end;
$$;
