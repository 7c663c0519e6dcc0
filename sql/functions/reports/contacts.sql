-- The dashboard's figures on why customers get in touch.

create or replace function staff.contact_dashboard(p_session text, p_query jsonb)
returns json
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_custom_plan set jit = off set work_mem = '64MB'
as $$
declare
    p record;
begin
    perform internal.require_staff(p_session);
    select * into p from internal.report_period(p_query);
    return (
        with sums as (
            select day, reason, count(*) as contacts,
                   count(*) filter (where channel = 'mail') as by_mail,
                   count(*) filter (where outcome = 'confirmed') as confirmed,
                   count(*) filter (where outcome = 'abandoned') as abandoned,
                   count(*) filter (where outcome = 'staff') as needed_staff
              from report.contacts where created_at >= p.since and created_at < p.until
             group by grouping sets (day, reason))
        select json_build_object(
            'from', p.first_day, 'to', p.last_day,
            'days', array(select to_jsonb(s) - 'reason' from sums s where day is not null order by day),
            'reasons', array(select to_jsonb(s) - 'day' from sums s where day is null
                              order by contacts desc, reason)));
end;
$$;
