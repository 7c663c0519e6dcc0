-- The dashboard and the export. Both read the views in `report`, so they cannot disagree with them.

-- Sums up the days before yesterday: a turn of last night may yet be retried.
create or replace function timer.tally_turns()
returns void
language plpgsql
as $$
declare
    v_zone text := (select time_zone from data.shop);
    v_day date := (now() at time zone v_zone)::date - 1;
    v_until timestamptz := v_day::timestamp at time zone v_zone;
begin
    perform from data.tally where until < v_until for update;
    -- The zone may have changed while this waited for the lock.
    if not found or v_zone <> (select time_zone from data.shop) then
        return;
    end if;
    insert into data.model_tally
    select day, model, turns, fallbacks, fact_catches, prompt_tokens, completion_tokens,
           total_latency_ms
      from report.model_usage where day < v_day
    on conflict do nothing;
    insert into data.tool_tally
    select day, tool, calls, failures, total_latency_ms from report.tool_usage where day < v_day
    on conflict do nothing;
    update data.tally set until = v_until;
end;
$$;

create or replace function internal.forget_tallies()
returns trigger
language plpgsql
as $$
begin
    update data.tally set until = '-infinity';
    delete from data.model_tally;
    delete from data.tool_tally;
    return null;
end;
$$;

create or replace trigger forget_tallies after update of time_zone on data.shop
    for each row when (old.time_zone <> new.time_zone) execute function internal.forget_tallies();
create or replace trigger forget_tallies after delete on data.turn
    for each statement execute function internal.forget_tallies();

-- The days that a request means, and the moments that bound them. `to` is today unless it is
-- given, and `from` is `days` earlier, both counted.
create or replace function internal.report_period(
    p_query jsonb, out first_day date, out last_day date, out since timestamptz, out until timestamptz)
language plpgsql stable
as $$
declare
    v_zone text := (select time_zone from data.shop);
    v_from text := nullif(p_query ->> 'from', '');
    v_to text := nullif(p_query ->> 'to', '');
    v_days text := coalesce(nullif(p_query ->> 'days', ''), '30');
begin
    if v_from !~ '^\d{4}-\d\d-\d\d$' or v_to !~ '^\d{4}-\d\d-\d\d$' then
        raise sqlstate 'PT400' using message = 'Write from and to as YYYY-MM-DD.';
    elsif v_days !~ '^[1-9]\d{0,4}$' then
        raise sqlstate 'PT400' using message = 'The number of days must be from 1 to 99999.';
    end if;
    last_day := coalesce(v_to::date, (now() at time zone v_zone)::date);
    first_day := coalesce(v_from::date, last_day - v_days::int + 1);
    if first_day > last_day then
        raise sqlstate 'PT400' using message = 'The period ends before it begins.';
    end if;
    since := first_day::timestamp at time zone v_zone;
    until := (last_day + 1)::timestamp at time zone v_zone;
end;
$$;

-- In both dashboards, a plan made for a week would be slow for a year, and compiling it slower yet.
create or replace function staff.ticket_dashboard(p_session text, p_query jsonb)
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
        with opened as not materialized (
            select * from report.tickets where created_at >= p.since and created_at < p.until
        ), days as (
            select day, count(*) as opened, count(*) filter (where sla_breached) as sla_breaches
              from opened group by day
        ), resolved as (
            select resolved_day as day, count(*) as resolved from report.tickets
             where resolved_at >= p.since and resolved_at < p.until group by 1
        ), groups as (
            select assignee, product, rating, count(*) as tickets,
                   count(resolved_at) as resolved, count(*) filter (where sla_breached) as late
              from opened group by assignee, product, rating
        )
        select json_build_object(
            'from', p.first_day, 'to', p.last_day,
            'days', array(select d from (select * from days full join resolved using (day)) d
                           order by day),
            'first_response_seconds', percentile_disc('{0.5,0.9}'::float8[])
                                      within group (order by first_response_seconds),
            'resolution_seconds', percentile_disc('{0.5,0.9}'::float8[])
                                  within group (order by resolution_seconds),
            'backlog', array(select b from report.backlog b),
            'ratings', array(select r from (
                select rating, sum(tickets) as tickets from groups
                 where rating is not null group by rating order by rating) r),
            'assignees', array(select a from (
                select assignee, sum(tickets) as tickets, sum(resolved) as resolved,
                       sum(late) as sla_breaches,
                       round(sum(rating * tickets) / sum(tickets) filter (where rating is not null), 2)
                           as mean_rating
                  from groups group by assignee order by tickets desc, assignee) a),
            'products', array(select g from (
                select product, sum(tickets) as tickets from groups
                 where product is not null group by product order by 2 desc, 1 limit 8) g))
          from opened);
end;
$$;

create or replace function staff.agent_dashboard(p_session text, p_query jsonb)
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
        with models as (
            select * from report.model_usage where day between p.first_day and p.last_day
        ), outcomes as (
            select day, outcome, count(*) as conversations from report.conversations
             where created_at >= p.since and created_at < p.until group by day, outcome
        )
        select json_build_object(
            'from', p.first_day, 'to', p.last_day,
            'days', array(
                select coalesce(o.counts, '{}') || jsonb_build_object('day', day, 'tokens', m.tokens)
                  from (select day, jsonb_object_agg(outcome, conversations) as counts
                          from outcomes group by day) o
                  full join (select day, sum(prompt_tokens + completion_tokens) as tokens
                               from models group by day) m using (day)
                 order by day),
            'models', array(select m from (
                select model, sum(turns) as turns, sum(fallbacks) as fallbacks,
                       sum(fact_catches) as fact_catches,
                       sum(prompt_tokens + completion_tokens) as tokens,
                       round(sum(total_latency_ms) / nullif(sum(turns), 0), 1) as mean_latency_ms
                  from models group by model order by turns desc, model) m),
            'tools', array(select t from (
                select tool, sum(calls) as calls, sum(failures) as failures from report.tool_usage
                 where day between p.first_day and p.last_day
                 group by tool order by calls desc, tool) t),
            'escalations', (select e from (
                select count(*) as asked, count(claimed_at) as claimed,
                       percentile_disc(0.5) within group (order by wait_seconds) as median_wait_seconds
                  from report.escalations where created_at >= p.since and created_at < p.until) e),
            'answer_ratings', (select r from (
                select count(*) as given, count(*) filter (where is_positive) as helpful
                  from report.ratings
                 where kind = 'answer' and rated_at >= p.since and rated_at < p.until) r)));
end;
$$;

-- `dated_by` is the column that an export's period applies to.
create or replace function internal.report_views()
returns table (name name, about text, dated_by name, columns json)
language sql stable
as $$
    select v.relname, obj_description(v.oid, 'pg_class'),
           max(a.attname) filter (where a.attname in ('day', 'created_at'))::name,
           json_agg(json_build_object('name', a.attname, 'type', format_type(a.atttypid, null),
                                      'about', col_description(v.oid, a.attnum)) order by a.attnum)
      from pg_class v join pg_attribute a on a.attrelid = v.oid
     where v.relnamespace = 'report'::regnamespace and v.relkind = 'v'
     group by v.oid, v.relname
     order by v.relname;
$$;

create or replace function staff.list_reports(p_session text)
returns json
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_staff(p_session);
    select json_build_object('views', json_agg(v)) from internal.report_views() v;
$$;

-- Opens the cursor `report` on a view, and returns its header line. Times will be in the shop's
-- zone, to the second and with no offset, which is what a spreadsheet takes for a time.
-- One export runs at a time, so that the console keeps its other workers.
create or replace function staff.open_report(p_session text, p_view text, p_query jsonb)
returns json
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_cursor refcursor := 'report';
    v_view record;
    v_filter text := 'true';
    p record;
begin
    select * into p from internal.report_period(p_query);
    select * into v_view from internal.report_views() where name = p_view;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such report.';
    elsif not pg_try_advisory_xact_lock(hashtext('shopdesk export')) then
        raise sqlstate 'PT429' using message = 'Another export is running. Try again when it ends.';
    end if;

    if v_view.dated_by is not null and p_query ?| '{from,to,days}' then
        v_filter := format('%I::date between $1 and $2', v_view.dated_by);
    end if;
    perform internal.audit(v_owner, 'export', jsonb_build_object('kind', 'report.' || p_view));
    perform set_config('timezone', time_zone, true) from data.shop;
    open v_cursor no scroll for execute format('select %s from report.%I where %s', (
            select string_agg(format(case c ->> 'type' when 'timestamp with time zone'
                                     then $f$date_trunc('second', %I::timestamp) as %1$I$f$
                                     else '%I' end, c ->> 'name'), ', ')
              from json_array_elements(v_view.columns) c), p_view, v_filter)
        using p.first_day, p.last_day;
    return json_build_object(
        'header', (select string_agg(c ->> 'name', ',') from json_array_elements(v_view.columns) c));
end;
$$;
