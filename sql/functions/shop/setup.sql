-- The shop's settings, the widget's allowed sites and the first-run checklist.

create or replace function customer.get_widget()
returns jsonb
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select jsonb_build_object('name', name, 'colour', colour, 'origins', widget_origins)
      from data.shop;
$$;

create or replace function staff.get_settings(p_session text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_owner(p_session);
    select to_jsonb(s)
      from (select name, colour, currency, time_zone, return_days, shows_traces, widget_origins,
                   web_address, return_instructions
              from data.shop) s;
$$;

-- A site's address as a browser reports it: in lower case, with no path and no default port.
create or replace function internal.to_origin(p_address text)
returns data.origin
language plpgsql immutable
as $$
begin
    return regexp_replace(rtrim(lower(trim(coalesce(p_address, ''))), '/'),
                          '^(http://[^:]*):80$|^(https://[^:]*):443$', '\1\2')::data.origin;
exception when check_violation then
    raise sqlstate 'PT400' using message = format(
        '"%s" is not a site''s address. Write it like https://shop.example.com, with no path and '
        'no wildcard.', left(p_address, 80));
end;
$$;

-- An empty address is none. The links that were made from the old address follow the new one.
create or replace function internal.set_web_address(p_address text)
returns void
language plpgsql
as $$
declare
    v_old text := (select web_address from data.shop for no key update);
    v_new text := nullif(rtrim(btrim(p_address), '/'), '');
begin
    v_new := case when v_new !~ '://' then 'https://' || v_new
                  else lower(substring(v_new, '^[^:]*')) || substring(v_new, ':.*') end;
    if v_new !~ '^https?://[[:alnum:].-]+(:\d+)?(/[^[:space:]?#]*)?$' then
        raise sqlstate 'PT400' using message = 'Write the web address like https://shop.example.com.';
    end if;
    update data.shop set web_address = v_new;
    update data.product set url = v_new || url_path
     where v_new is distinct from v_old and url_path is not null
       and (url is null or url = v_old || url_path);
end;
$$;

create or replace function internal.ticked(p_ticks text[], p_step text, p_skipped boolean)
returns text[]
language sql immutable
as $$
    select array_remove(array_remove(p_ticks, p_step), 'skipped ' || p_step) || p_step
           || case when p_skipped then array['skipped ' || p_step] end;
$$;

-- Changes whichever settings are given.
create or replace function staff.set_settings(
    p_session text, p_name text, p_colour text, p_currency text, p_time_zone text,
    p_return_days numeric, p_shows_traces boolean, p_origins jsonb, p_web_address text,
    p_return_instructions text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_fault text := case
        when p_name !~ '\S' or p_name ~ '[[:cntrl:]]' then 'The shop needs a name, on one line.'
        when p_colour !~* '^#[0-9a-f]{6}$' then 'Write the colour like #4f46e5.'
        when p_currency !~ '^[A-Za-z]{3}$' then 'The currency is a three-letter code, such as EUR.'
        when p_return_days not between 0 and 3650 then 'The return window is 0 to 3,650 days.'
        when jsonb_array_length(p_origins) > 20 then 'At most 20 sites can be allowed.'
        when p_time_zone is not null
             and not exists (select from pg_timezone_names where name = p_time_zone)
        then format('"%s" is not a time zone. Use a name such as Europe/Berlin.', p_time_zone)
        end;
    v_settings jsonb;
begin
    if v_fault is not null then
        raise sqlstate 'PT400' using message = v_fault;
    end if;

    update data.shop
       set name = coalesce(trim(p_name), name),
           colour = coalesce(lower(p_colour), colour),
           currency = coalesce(upper(p_currency), currency),
           time_zone = coalesce(p_time_zone, time_zone),
           return_days = coalesce(p_return_days, return_days),
           return_instructions = nullif(trim(coalesce(p_return_instructions, return_instructions)), ''),
           shows_traces = coalesce(p_shows_traces, shows_traces),
           widget_origins = case when p_origins is null then widget_origins else array(
               select distinct internal.to_origin(address)
                 from jsonb_array_elements_text(p_origins) address order by 1) end,
           setup_ticks = case when p_name is null then setup_ticks
                              else internal.ticked(setup_ticks, 'details', false) end;

    if p_web_address is not null then
        perform internal.set_web_address(p_web_address);
    end if;

    v_settings := staff.get_settings(p_session);
    perform internal.audit(v_owner, 'settings.changed', v_settings);
    return v_settings;
end;
$$;

-- A step is done when the data shows it, or when the owner has ticked it. It is listed as `skipped`
-- if the owner skipped it, or ticked it though the data shows it undone.
create or replace function staff.get_setup(p_session text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_owner(p_session);
    select jsonb_build_object('is_complete', bool_and(done), 'steps', jsonb_object_agg(step, done),
               'skipped', coalesce(jsonb_agg(step) filter (
                   where done and not coalesce(shown, 'skipped ' || step <> all (setup_ticks))), '[]'))
      from data.shop,
           lateral (values
               ('details', null),
               ('hours', exists (select from data.audit_entry where action = 'hours.changed')),
               ('demo', not is_demo),
               ('import', exists (select from data.product p where not p.is_demo)
                          or exists (select from data.customer_order o where not o.is_demo)),
               ('model', null),
               ('widget', widget_origins <> '{}')) steps (step, shown),
           lateral (select shown is true or step = any (setup_ticks)) result (done);
$$;

create or replace function staff.tick_setup_step(p_session text, p_step text, p_skipped boolean)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform internal.require_owner(p_session);
    if not staff.get_setup(p_session) -> 'steps' ? p_step then
        raise sqlstate 'PT404' using message = 'The checklist has no such step.';
    end if;
    update data.shop set setup_ticks = internal.ticked(setup_ticks, p_step, p_skipped);
    return staff.get_setup(p_session);
end;
$$;
