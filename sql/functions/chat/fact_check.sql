-- Notes an answer that the fact check stopped.
create or replace function agent.record_catch(
    p_turn bigint, p_model text, p_kind text, p_text text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    insert into data.fact_catch (turn_id, model, kind, text)
    values (p_turn, p_model, p_kind, left(p_text, 200));
    return '{}';
end;
$$;
