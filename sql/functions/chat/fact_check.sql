-- Notes an answer that the fact check stopped.
create or replace function agent.record_catch(
    p_turn bigint, p_model text, p_kind text, p_text text, p_answer text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    insert into data.fact_catch (turn_id, model, kind, text, answer)
    values (p_turn, p_model, p_kind, left(p_text, 200), left(p_answer, 4000));
$$;

-- Marks the sentences of a shown answer that have little support.
create or replace function agent.mark_for_review(p_turn bigint, p_sentences jsonb)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    insert into data.review_mark (turn_id, sentence)
    select p_turn, jsonb_array_elements_text(p_sentences)
        on conflict do nothing;
$$;

create or replace function internal.erase_model_answers(p data.person)
returns void
language sql
as $$
    delete from data.review_mark where turn_id = any (p.turns);
    update data.fact_catch set answer = null where turn_id = any (p.turns);
$$;
