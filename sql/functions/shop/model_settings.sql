-- What the owner sees of the models, and tells them.

-- `p_models` is the list of ids that the server is set up with.
create or replace function staff.get_model_settings(p_session text, p_models jsonb)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_owner(p_session);
    select jsonb_build_object('language', language, 'house_rules', house_rules, 'models', (
               select coalesce(jsonb_agg(jsonb_build_object('id', m.id, 'failure', s.failure)
                                         order by m.place), '[]')
                 from jsonb_array_elements_text(p_models) with ordinality m (id, place)
                 left join data.model_state s on s.model = m.id))
      from data.shop;
$$;

-- Changes whichever is given.
create or replace function staff.set_model_settings(
    p_session text, p_models jsonb, p_language text, p_house_rules text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
begin
    if p_language !~ '^[a-z]{2}$' then
        raise sqlstate 'PT400' using message = 'The language is a two-letter code, such as en.';
    end if;
    update data.shop
       set language = coalesce(p_language, language),
           house_rules = coalesce(trim(p_house_rules), house_rules);
    perform internal.audit(v_owner, 'settings.model', jsonb_strip_nulls(
        jsonb_build_object('language', p_language, 'house_rules', p_house_rules)));
    return staff.get_model_settings(p_session, p_models);
end;
$$;
