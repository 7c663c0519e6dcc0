-- A function in the schema `timer` is a timer: the jobs process runs each every few seconds.

create or replace function jobs.timers()
returns jsonb
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select jsonb_agg(proname order by proname) from pg_proc
     where pronamespace = 'timer'::regnamespace;
$$;

-- Does nothing while another host is running the same one.
create or replace function jobs.run_timer(p_name text)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp set lock_timeout = '2s'
as $$
begin
    if pg_try_advisory_xact_lock(hashtext('shopdesk timer'), hashtext(p_name)) then
        execute format('select timer.%I()', p_name);
    end if;
end;
$$;
