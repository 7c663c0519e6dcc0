-- What the operator's tools ask of the database: metrics and `shopdesk doctor`.

-- One metric in Prometheus's text format. `p_samples` maps each value of the label to a number;
-- with no label it is the number itself.
create or replace function internal.metric(
    p_name text, p_type text, p_help text, p_samples jsonb, p_label text default null)
returns text
language sql immutable
as $$
    select format(E'# HELP shopdesk_%1$s %2$s\n# TYPE shopdesk_%1$s %3$s\n', p_name, p_help, p_type)
        || case when p_label is null then format(E'shopdesk_%s %s\n', p_name, p_samples) else
           (select coalesce(string_agg(
                       format(E'shopdesk_%s{%s=%s} %s\n', p_name, p_label, to_json(key), value), ''), '')
              from jsonb_each(jsonb_strip_nulls(p_samples))) end;
$$;

-- The whole shop's figures, whichever host is asked. None reads more than recent turns.
create or replace function common.metrics()
returns jsonb
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    with recent as (
        select model, latency_ms, fell_back
          from data.turn
         where started_at > now() - interval '5 minutes' and model is not null
    )
    select to_jsonb(concat(
        internal.metric('turns_total', 'counter', 'Turns begun.',
            (select to_jsonb(coalesce(max(id), 0)) from data.turn)),
        internal.metric('recent_turns', 'gauge', 'Turns of the last five minutes, by who answered.',
            (select jsonb_object_agg(model, turns)
               from (select model, count(*) as turns from recent group by 1) r), 'model'),
        internal.metric('recent_fallbacks', 'gauge', 'Of those, the ones that a fallback answered.',
            (select to_jsonb(count(*)) from recent where fell_back)),
        internal.metric('turn_seconds', 'summary', 'How long those turns took.',
            (select jsonb_object_agg(quantile, round(ms / 1000, 4))
               from unnest('{0.5,0.9,0.99}'::float8[],
                           (select percentile_disc('{0.5,0.9,0.99}'::float8[])
                                   within group (order by latency_ms) from recent)) q (quantile, ms)),
            'quantile'),
        internal.metric('model_down', 'gauge', 'Whether a model has failed and not answered since.',
            (select jsonb_object_agg(model, (down_until is not null)::int) from data.model_state),
            'model'),
        internal.metric('fact_catches_total', 'counter', 'Answers that the fact check stopped.',
            (select to_jsonb(coalesce(max(id), 0)) from data.fact_catch)),
        internal.metric('outbox_unsent', 'gauge', 'Mail and webhooks not delivered.',
            (select jsonb_build_object('pending', count(*) filter (where status = 'pending'),
                                       'failed', count(*) filter (where status = 'failed'))
               from data.outbox where status <> 'sent'), 'status'),
        internal.metric('outbox_age_seconds', 'gauge', 'The age of the oldest pending delivery.',
            (select to_jsonb(coalesce(round(extract(epoch from now() - min(created_at))), 0))
               from data.outbox where status = 'pending'))));
$$;

-- Fails with disk_full unless the database's disk has room for that much. Rows that do not fit in
-- work_mem go to a temporary file, so the test takes no lock and leaves nothing behind.
create or replace function common.try_disk(p_kib int)
returns bigint
language sql set search_path = pg_catalog, pg_temp set work_mem = '64kB'
as $$
    with filler as materialized (select repeat('x', 1024) || n as kib from generate_series(1, p_kib) n)
    select count(kib) from filler;
$$;

-- The doctor holds this lock for its transaction, and the stream that it probes waits for it.
create or replace function admin.hold_probe_stream()
returns void
language sql
as $$
    select pg_advisory_xact_lock(hashtext('shopdesk doctor'));
$$;

create or replace function common.await_doctor()
returns void
language sql set search_path = pg_catalog, pg_temp
as $$
    select pg_advisory_xact_lock_shared(hashtext('shopdesk doctor'));
$$;

-- `p_agent` is the login that the settings give the agent pool. Running workers know better.
create or replace function admin.examine(p_agent text)
returns jsonb
language sql stable set search_path = pg_catalog, pg_temp
as $$
    select jsonb_build_object(
        'server', split_part(current_setting('server_version'), ' ', 1),
        'is_durable', current_setting('fsync')::boolean
                      and current_setting('synchronous_commit') <> 'off',
        'connections', (select least(current_setting('max_connections')::int,
                                     nullif(rolconnlimit, -1))
                          from pg_roles where rolname = agent.login),
        'agent', agent.login,
        'agent_is_confined', not has_table_privilege(agent.login, 'data.product', 'update')
                             and not has_schema_privilege(agent.login, 'staff', 'usage'),
        'own_agent', admin.login_prefix() || '_agent',
        'has_roles', to_regrole(quote_ident(admin.login_prefix() || '_agent')) is not null,
        'shared_with', admin.other_shop_of(admin.login_prefix()),
        'overdue', (select count(*) from data.outbox
                     where status = 'pending' and due_at < now() - interval '5 minutes'),
        'failed', (select count(*) from data.outbox where status = 'failed'))
      from coalesce((select min(usename::text) from pg_stat_activity
                      where datname = current_database() and pid <> pg_backend_pid()
                        and application_name = 'shopdesk-agent'), p_agent) agent (login);
$$;
