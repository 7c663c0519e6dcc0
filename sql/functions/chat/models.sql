-- What the workers learn of each model, kept where all of them see it at their next turn.

-- An `ailing` model has failed and not answered since. Quirks lapse, because servers get mended.
create or replace function internal.model_states()
returns jsonb
language plpgsql stable
as $$
begin
    return (
        select coalesce(jsonb_object_agg(model, jsonb_build_object(
                   'down', coalesce(down_until > now(), false),
                   'ailing', down_until is not null,
                   'quirks', case when learnt_at > now() - interval '6 hours'
                                  then quirks else '{}' end)), '{}')
          from data.model_state);
end;
$$;

create or replace function agent.model_failed(p_model text, p_rest_seconds int)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    insert into data.model_state (model, down_until)
    values (p_model, now() + make_interval(secs => p_rest_seconds))
    on conflict (model) do update set down_until = excluded.down_until;
    return '{}';
end;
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
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    insert into data.model_state (model, quirks)
    values (p_model, array(select jsonb_array_elements_text(p_quirks)))
    on conflict (model) do update
        set quirks = excluded.quirks, learnt_at = now(), down_until = null;
    return '{}';
end;
$$;
