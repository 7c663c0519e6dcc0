-- The shop's opening hours, and time as counted in them.

-- The moment by which the shop will have been open for `p_span` since `p_from`. With a span of
-- zero, that is when it is next open. Periods are laid out in local time and measured in real time,
-- so the night on which the clocks change is an hour shorter or longer.
create or replace function internal.after_open_time(p_from timestamptz, p_span interval)
returns timestamptz
language plpgsql stable strict
as $$
declare
    v_zone text := (select time_zone from data.shop);
    v_day date := (p_from at time zone v_zone)::date - 1; -- its period may run past midnight
    v_at timestamptz := p_from;
    v_left numeric := extract(epoch from p_span);
    v_opens timestamptz;
    v_closes timestamptz;
begin
    loop
        for v_opens, v_closes in
            select (v_day + opens) at time zone v_zone,
                   (v_day + (closes <= opens)::int + closes) at time zone v_zone
              from (select opens, closes from data.opening_hours
                     where weekday = extract(isodow from v_day)
                     union all
                    select '00:00', '24:00' where not exists (select from data.opening_hours)) h
             where not exists (select from data.closed_day where day = v_day)
             order by opens
        loop
            v_at := greatest(v_at, v_opens);
            continue when v_closes <= v_at;
            if v_left <= extract(epoch from v_closes - v_at) then
                return v_at + make_interval(secs => v_left);
            end if;
            v_left := v_left - extract(epoch from v_closes - v_at);
            v_at := v_closes;
        end loop;
        v_day := v_day + 1;
    end loop;
end;
$$;

-- Null while the shop is open.
create or replace function internal.next_opening()
returns timestamptz
language sql stable
as $$
    select nullif(internal.after_open_time(now(), interval '0'), now());
$$;

-- A moment as it is told to a customer: "Monday 4 January at 09:00 (Europe/Berlin)".
create or replace function internal.shop_time(p_at timestamptz)
returns text
language sql stable strict
as $$
    select to_char(p_at at time zone time_zone, 'FMDay FMDD FMMonth "at" HH24:MI')
           || ' (' || replace(time_zone, '_', ' ') || ')'
      from data.shop;
$$;

create or replace function staff.get_hours(p_session text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_staff(p_session);
    select jsonb_build_object(
        'time_zone', time_zone,
        'handoff_minutes', handoff_minutes,
        'opens_at', internal.next_opening(),
        'hours', (select coalesce(jsonb_agg(h order by weekday, opens), '[]')
                    from (select weekday, left(opens::text, 5) as opens,
                                 left(closes::text, 5) as closes
                            from data.opening_hours) h),
        'closed_days', (select coalesce(jsonb_agg(d order by day), '[]') from data.closed_day d))
      from data.shop;
$$;

-- A period may run into the next day, and Sunday's into Monday.
create or replace function internal.refuse_overlapping_hours()
returns void
language plpgsql stable
as $$
declare
    v_clash text;
begin
    with period as (
        select weekday, opens,
               format('%s %s to %s%s', to_char(day, 'FMDay'), left(opens::text, 5),
                      left(closes::text, 5), case when closes <= opens then ' (next day)' end) as name,
               day + opens as first, day + (closes <= opens)::int + closes as last
          from data.opening_hours, lateral (select date '2024-01-07' + weekday) monday_first (day))
    select a.name || ' overlaps ' || b.name || '.' into v_clash
      from period a join period b on (a.weekday, a.opens) <> (b.weekday, b.opens)
     where tsrange(a.first, a.last) @> any (array[b.first, b.first + interval '7 days'])
     order by a.first limit 1;
    if found then
        raise sqlstate 'PT400' using message = v_clash;
    end if;
end;
$$;

-- Replaces whichever parts are given. Due times already promised stay as they are.
create or replace function staff.set_hours(
    p_session text, p_zone text, p_hours jsonb, p_closed_days jsonb, p_handoff_minutes int)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
begin
    if p_zone is not null and not exists (select from pg_timezone_names where name = p_zone) then
        raise sqlstate 'PT400' using message =
            format('"%s" is not a time zone. Use a name such as Europe/Berlin.', p_zone);
    elsif p_handoff_minutes not between 1 and 60 then
        raise sqlstate 'PT400' using message = 'A customer may be kept waiting 1 to 60 minutes.';
    elsif jsonb_array_length(p_hours) > 28 or jsonb_array_length(p_closed_days) > 500 then
        raise sqlstate 'PT413' using message = 'The limit is 28 periods and 500 closed days.';
    end if;
    update data.shop set time_zone = coalesce(p_zone, time_zone),
                         handoff_minutes = coalesce(p_handoff_minutes, handoff_minutes);

    begin
        delete from data.opening_hours where p_hours is not null;
        insert into data.opening_hours
        select * from jsonb_populate_recordset(null::data.opening_hours, p_hours);
    exception when data_exception or integrity_constraint_violation then
        raise sqlstate 'PT400' using message = 'Each period needs a weekday from 1 to 7, its own '
            'opening time and a closing time, such as 09:00 and 17:30.';
    end;
    -- This also bounds the search for a due time.
    if exists (select from data.opening_hours
                where closes - opens + (closes <= opens)::int * interval '24 hours'
                      < interval '15 minutes') then
        raise sqlstate 'PT400' using message = 'A period must last at least 15 minutes.';
    end if;
    perform internal.refuse_overlapping_hours() where p_hours is not null;

    begin
        delete from data.closed_day where p_closed_days is not null;
        insert into data.closed_day
        select day, left(reason, 80)
          from jsonb_populate_recordset(null::data.closed_day, p_closed_days)
            on conflict do nothing;
    exception when data_exception or integrity_constraint_violation then
        raise sqlstate 'PT400' using message = 'Each closed day needs a date, such as 2030-12-25.';
    end;

    perform internal.audit(v_owner, 'hours.changed', jsonb_build_object('time_zone', p_zone));
    return staff.get_hours(p_session);
end;
$$;
