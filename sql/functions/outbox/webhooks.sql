-- The endpoints of webhooks, and their formats.

create or replace function internal.webhook_format(p_chosen text, p_url text)
returns text
language sql immutable
as $$
    select coalesce(p_chosen, case
        when p_url ~* '^https://hooks\.slack\.com/' then 'slack'
        when p_url ~* '^https://(\w+\.)?discord(app)?\.com/.*/slack/?$' then 'slack'
        when p_url ~* '^https://(\w+\.)?discord(app)?\.com/' then 'discord'
        when p_url ~* '^https://ntfy\.sh/' then 'ntfy'
        else 'shopdesk' end);
$$;

-- The secret is in this reply and in no other.
create or replace function staff.add_endpoint(
    p_session text, p_url text, p_topics jsonb, p_format text, p_secret text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_known constant text[] := '{ticket,escalation,stock,request,alert}';
    v_format text := internal.webhook_format(p_format, p_url);
    v_topics text[] := case
        when p_topics is not null then array(select distinct jsonb_array_elements_text(p_topics))
        when v_format = 'shopdesk' then array_remove(v_known, 'alert') else '{alert}' end;
    v_id bigint;
begin
    perform internal.require_one_of('format', p_format, 'shopdesk', 'slack', 'discord', 'ntfy');
    if p_url !~ '^https?://[^[:space:]]+$' then
        raise sqlstate 'PT400' using message = 'The address must start with https:// or http://.';
    elsif v_topics = '{}' or not v_topics <@ v_known then
        raise sqlstate 'PT400'
            using message = 'Choose among these topics: ' || array_to_string(v_known, ', ') || '.';
    elsif (select count(*) from data.webhook_endpoint) >= 10 then
        raise sqlstate 'PT409' using message = 'There may be at most 10 webhooks.';
    end if;

    insert into data.webhook_endpoint (url, secret, topics, format)
    values (p_url, p_secret, v_topics, v_format)
    returning id into v_id;
    perform internal.audit(v_owner, 'webhook.added', jsonb_build_object('id', v_id));
    return jsonb_build_object('id', v_id, 'url', p_url, 'topics', v_topics, 'format', v_format,
                              'secret', p_secret);
end;
$$;

create or replace function staff.remove_endpoint(p_session text, p_id bigint)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
begin
    delete from data.webhook_endpoint where id = p_id;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such webhook.';
    end if;
    perform internal.clear_alert('webhook ' || p_id);
    perform internal.audit(v_owner, 'webhook.removed', jsonb_build_object('id', p_id));
    return jsonb_build_object('id', p_id);
end;
$$;
