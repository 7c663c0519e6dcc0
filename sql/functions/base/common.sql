-- Helpers that every area uses.

-- Older programs read this too, to learn that the schema is not theirs: keep its shape.
create or replace function common.schema_state()
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
begin
    -- The `migrate` of 0.1.0 runs its scripts before it looks, and would fail on one of those.
    if not current_setting('check_function_bodies')::boolean
       and current_setting('shopdesk.checks_version', true) is distinct from 'on'
       and exists (select from pg_locks where pid = pg_backend_pid() and locktype = 'advisory') then
        raise sqlstate 'PT409' using message =
            'A newer shopdesk has migrated this database. Install that version.';
    end if;
    return (select jsonb_build_object(
                'version', schema_version,
                'program', program_version,
                'migrations', (select jsonb_object_agg(name, checksum) from data.migration))
              from data.shop);
end;
$$;

-- Whether the connection acts for a person: the desk pool or the command line. The name is the
-- caller's own claim, so with a single database role this guards against mistakes, not malice.
create or replace function internal.is_desk()
returns boolean
language sql stable
as $$
    select current_setting('application_name') in ('shopdesk-desk', 'shopdesk-admin')
       and has_schema_privilege(session_user, 'staff', 'usage');
$$;

-- Counts one use of `p_key`, and tells whether it is among the first `p_limit` of its window.
create or replace function internal.allow(p_key text, p_limit int, p_window interval)
returns boolean
language plpgsql
as $$
declare
    v_used int;
begin
    insert into data.allowance as a (key, used, resets_at)
    values (p_key, 1, now() + p_window)
    on conflict (key) do update
       set used = case when a.resets_at > now() then a.used + 1 else 1 end,
           resets_at = case when a.resets_at > now() then a.resets_at else excluded.resets_at end
    returning used into v_used;
    return v_used <= p_limit;
end;
$$;

create or replace function timer.forget_allowances()
returns void
language sql
as $$
    delete from data.allowance
     where key in (select key from data.allowance where resets_at < now() for update skip locked);
$$;

-- As a customer would write it: $1,299, €12.50, 450 SEK.
create or replace function internal.money(p_amount numeric, p_currency text default null)
returns text
language plpgsql stable
as $$
declare
    v_currency text := coalesce(p_currency, (select currency from data.shop));
    v_sign text := '{"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "JPY": "¥"}'::jsonb
                   ->> v_currency;
    v_digits text := to_char(p_amount, 'FM999,999,999,999,990'
                             || case when p_amount % 1 <> 0 then '.009' else '' end);
begin
    -- At home, every dollar is written "$".
    if v_currency in ('AUD', 'CAD', 'HKD', 'MXN', 'NZD', 'SGD')
       and v_currency = (select currency from data.shop) then
        v_sign := '$';
    end if;
    return coalesce(v_sign || v_digits, v_digits || ' ' || v_currency);
end;
$$;

create or replace function internal.day_name(p_day date)
returns text
language sql stable
as $$
    select to_char(p_day, 'FMMonth FMDD, YYYY');
$$;

-- What the chat page shows before the first message.
create or replace function customer.shop()
returns jsonb
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select jsonb_build_object(
        'name', name, 'colour', colour, 'currency', currency, 'time_zone', time_zone,
        'shows_traces', shows_traces, 'is_demo', is_demo,
        'suggestions', case
            when is_demo then array[
                'What is your return policy?', 'Where is my order ORD-482910?',
                'Do you have laptops in stock?', 'I need to report a broken product']
            else 'Where is my order?'::text
                 || array(select question from data.faq_entry order by id limit 3)
        end)
      from data.shop;
$$;
