-- The connection to the shop's platform, and its health. The sync logs in as the desk does, since
-- it imports and moves stock, so its functions are in the schema `intake`.

create or replace function internal.platform_title(p_name text)
returns text
language sql immutable
as $$
    select case p_name when 'shopify' then 'Shopify' when 'woocommerce' then 'WooCommerce'
                       else 'your shop' end;
$$;

-- What was read stays, but nothing points at the platform any more.
create or replace function internal.forget_platform()
returns void
language plpgsql
as $$
begin
    delete from data.platform;
    delete from data.platform_cursor;
    delete from data.platform_variant;
    update data.customer_order set platform_key = null where platform_key is not null;
    update data.platform_task
       set status = 'todo', reason = 'The shop was disconnected before it confirmed this.'
     where status = 'sending';
    perform internal.clear_alert('platform');
end;
$$;

-- New keys for the same shop carry on where the old ones stopped.
create or replace function internal.connect_platform(p_name text, p_url text, p_keys jsonb)
returns void
language plpgsql
as $$
begin
    perform pg_advisory_xact_lock(hashtext('shopdesk platform'), 0);
    if exists (select from data.platform where (name, url) = (p_name, p_url)) then
        update data.platform
           set keys = p_keys, pass = null, inspected_at = null, subscribed_at = null,
               pull_due_at = now()
         where keys <> p_keys;
        return;
    end if;
    perform internal.forget_platform();
    insert into data.platform (name, url, keys) values (p_name, p_url, p_keys);
    insert into data.platform_cursor (resource) values ('orders'), ('products'), ('pages');
end;
$$;

create or replace function intake.connect_from_settings(p_name text, p_url text, p_keys jsonb)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.connect_platform(p_name, p_url, p_keys);
$$;

-- The connection with its keys, and what is due. Shopify signs webhooks with the app's secret,
-- and WooCommerce with one that we give it.
create or replace function intake.platform()
returns jsonb
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select jsonb_build_object(
        'name', p.name, 'url', url, 'keys', keys, 'pass', pass, 'facts', facts,
        'connected_at', connected_at,
        'webhook_secret', case p.name when 'shopify' then keys ->> 'secret' else
            encode(sha256(convert_to('webhooks ' || identity_secret, 'UTF8')), 'hex') end,
        'subscribed_site', subscribed_site, 'pull_is_due', is_pulling or pull_due_at <= now(),
        'inspection_is_due', coalesce(inspected_at < now() - interval '1 day', true),
        'subscription_is_due', coalesce(subscribed_at < now() - interval '1 hour', true))
      from data.platform p, data.shop;
$$;

-- Asked every second.
create or replace function intake.platform_work()
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
begin
    return jsonb_build_object(
        'deliveries', exists (select from data.platform_delivery where due_at <= now()),
        'platform', exists (select from data.platform where is_pulling or pull_due_at <= now())
                    or exists (select from data.platform_wish where due_at <= now())
                    or exists (select from data.platform_task
                                where status = 'sending' and due_at <= now()));
end;
$$;

-- Only one process talks to the platform at a time, so a count that it read before a write can
-- never be stored after it. The lock lasts as long as the caller's transaction.
create or replace function intake.hold_platform()
returns jsonb
language sql
as $$
    select set_config('idle_in_transaction_session_timeout', '0', true);
    select to_jsonb(pg_try_advisory_xact_lock(hashtext('shopdesk platform'), 1));
$$;

-- Fails if the owner has changed the connection since the caller read it, and blocks such a change
-- until the transaction ends.
create or replace function intake.keep_platform(p_connected_at timestamptz)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform from data.platform where connected_at = p_connected_at for key share;
    if not found then
        raise sqlstate 'PT503' using message = 'The connection was changed during the sync.';
    end if;
end;
$$;

create or replace function intake.keep_pass(p_connected_at timestamptz, p_pass jsonb)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.platform set pass = p_pass where connected_at = p_connected_at;
$$;

-- Prices come without a currency, so the shop takes the platform's.
create or replace function intake.note_inspection(p_connected_at timestamptz, p_facts jsonb)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform intake.keep_platform(p_connected_at);
    update data.platform set facts = p_facts, inspected_at = now();
    update data.shop set currency = p_facts ->> 'currency'
     where p_facts ->> 'currency' ~ '^[A-Z]{3}$' and currency <> p_facts ->> 'currency';
    perform internal.set_web_address(p_facts ->> 'web_address') from data.shop
      where web_address is null and p_facts ->> 'web_address' ~ '^https?://[[:alnum:]]';
end;
$$;

create or replace function intake.note_subscription(p_site text, p_trouble text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.platform set subscribed_at = now(), subscribed_site = p_site, webhook_trouble = p_trouble;
$$;

-- Set before the pull, so that a webhook which comes during it brings on another.
create or replace function intake.begin_pull()
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.platform set is_pulling = true, pull_due_at = now() + interval '1 minute';
$$;

-- The first failures are retried sooner. The owner hears of one that has lasted a quarter of an hour.
create or replace function intake.end_pull(p_connected_at timestamptz, p_failure text)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    p data.platform;
begin
    update data.platform
       set is_pulling = false, failure = p_failure,
           failing_since = case when p_failure is not null then coalesce(failing_since, now()) end,
           pulled_at = case when p_failure is null then now() else pulled_at end,
           pull_due_at = case when p_failure is null then pull_due_at else now() + least(
               greatest(now() - failing_since, interval '3 seconds'), interval '1 minute') end
     where connected_at = p_connected_at
    returning * into p;

    if p.failing_since < now() - interval '15 minutes' then
        perform internal.raise_alert(
            'connection', format('%s cannot be read', internal.platform_title(p.name)),
            p_failure || ' Until it is mended, customers hear of prices, stock and orders as they were.',
            '/staff#/platform', 'platform');
    elsif p_failure is null then
        perform internal.clear_alert('platform');
    end if;
end;
$$;

-- All that a person may know of the connection; null if there is none.
create or replace function internal.platform_state()
returns jsonb
language sql stable
as $$
    select jsonb_build_object(
        'name', name, 'title', internal.platform_title(name), 'url', url,
        'writes_orders', writes_orders, 'writes_stock', writes_stock,
        'is_pulling', is_pulling, 'pulled_at', pulled_at,
        'failure', failure, 'failing_since', failing_since,
        'is_stale', coalesce(pulled_at, connected_at) < now() - interval '15 minutes',
        'has_webhooks', subscribed_at is not null and webhook_trouble is null,
        'webhook_trouble', webhook_trouble,
        'notes', coalesce(facts -> 'notes', '[]'),
        'resources', array(
            select jsonb_build_object(
                'name', resource, 'total', total, 'is_loaded', is_loaded,
                'held', (select count(*) from data.platform_record where resource = c.resource))
              from data.platform_cursor c order by resource desc),
        'refused', array(select to_jsonb(r) from data.platform_record r
                          where refusal is not null order by id desc limit 10))
      from data.platform;
$$;

create or replace function admin.platform_state()
returns jsonb
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.platform_state() || jsonb_build_object(
               'last_read', to_char(pulled_at at time zone 'UTC', 'YYYY-MM-DD HH24:MI:SS "UTC"'))
      from data.platform;
$$;

create or replace function staff.get_platform(p_session text)
returns jsonb
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_owner(p_session);
    select jsonb_build_object('platform', internal.platform_state());
$$;

-- The caller has tried the keys.
create or replace function staff.connect_platform(
    p_session text, p_name text, p_url text, p_keys jsonb, p_facts jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
begin
    perform internal.connect_platform(p_name, p_url, p_keys);
    perform intake.note_inspection(connected_at, p_facts) from data.platform;
    perform internal.audit(v_owner, 'platform.connected',
                           jsonb_build_object('name', p_name, 'url', p_url));
    return staff.get_platform(p_session);
end;
$$;

create or replace function staff.disconnect_platform(p_session text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
begin
    if exists (select from data.platform) then
        perform internal.forget_platform();
        perform internal.audit(v_owner, 'platform.disconnected', '{}');
    end if;
    return staff.get_platform(p_session);
end;
$$;

-- A null leaves that switch as it is. Switching off turns unsent tasks into to-dos for staff.
create or replace function staff.set_write_back(p_session text, p_orders boolean, p_stock boolean)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
begin
    update data.platform
       set writes_orders = coalesce(p_orders, writes_orders),
           writes_stock = coalesce(p_stock, writes_stock);
    update data.platform_task
       set status = 'todo', reason = 'Write-back was turned off before this was sent.'
     where status = 'sending' and sent_at is null
       and not case kind when 'stock' then p_stock else p_orders end;
    perform internal.audit(v_owner, 'platform.write_back',
                           jsonb_build_object('orders', p_orders, 'stock', p_stock));
    return staff.get_platform(p_session);
end;
$$;

create or replace function staff.pull_soon(p_session text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_owner(p_session);
    update data.platform set pull_due_at = now();
    select staff.get_platform(p_session);
$$;
