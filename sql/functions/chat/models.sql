-- What the workers learn of each model, kept where all of them see it at their next turn.

-- An `ailing` model has failed and not answered since. Quirks are forgotten after six hours, in case
-- the server has been fixed.
create or replace function internal.model_states()
returns jsonb
language plpgsql stable
as $$
begin
    return (
        select coalesce(jsonb_object_agg(model, jsonb_build_object(
                   'down', coalesce(down_until > now(), false),
                   'ailing', down_until is not null,
                   'has_failure', failure is not null,
                   'quirks', case when learnt_at > now() - interval '6 hours'
                                  then quirks else '{}' end)), '{}')
          from data.model_state);
end;
$$;

-- Shows a banner in the console, and tells owners once. A null cause takes it down.
create or replace function internal.alert_of_model(p_model text, p_cause text)
returns void
language plpgsql
as $$
begin
    if p_cause is null then
        perform internal.clear_alert('model ' || p_model);
    else
        perform internal.raise_alert('connection', format('The model %s cannot answer', p_model),
                                     p_cause, '/staff#/settings', 'model ' || p_model);
    end if;
end;
$$;

-- One failure may be a passing one, so the alert waits for the second in a row.
create or replace function agent.model_failed(p_model text, p_rest_seconds int, p_cause text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.alert_of_model(p_model, p_cause) from data.model_state
     where model = p_model and failure is not null and p_cause is not null;
    insert into data.model_state as s (model, down_until, failure)
    values (p_model, now() + make_interval(secs => p_rest_seconds), p_cause)
    on conflict (model) do update
        set down_until = excluded.down_until, failure = coalesce(p_cause, s.failure);
$$;

-- The outcome of a check at start-up or by the owner. `p_cause` is null if the model answered.
create or replace function agent.model_checked(p_model text, p_cause text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.alert_of_model(p_model, p_cause);
    update data.model_state set failure = p_cause where model = p_model;
    insert into data.model_state (model, failure)
    select p_model, p_cause where p_cause is not null
        on conflict do nothing;
$$;

-- At start-up: a model that is no longer configured would otherwise keep its banner for good.
create or replace function agent.forget_model_failures()
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.alert_of_model(model, null) from data.model_state where failure is not null;
    update data.model_state set failure = null;
$$;

-- Lets one turn try a model whose rest is over. The others go on skipping it meanwhile.
create or replace function agent.claim_model_trial(p_model text, p_seconds int)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    update data.model_state
       set down_until = now() + make_interval(secs => p_seconds)
     where model = p_model and down_until <= now();
    return jsonb_build_object('may_try', found or not exists (
        select from data.model_state where model = p_model and down_until is not null));
end;
$$;

create or replace function agent.model_answered(p_model text, p_quirks jsonb)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    insert into data.model_state (model, quirks)
    values (p_model, array(select jsonb_array_elements_text(p_quirks)))
    on conflict (model) do update
        set quirks = excluded.quirks, learnt_at = now(), down_until = null, failure = null;
    select internal.alert_of_model(p_model, null);
$$;
