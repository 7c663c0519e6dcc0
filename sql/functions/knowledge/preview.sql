-- What a turn has left for staff. The Knowledge screen's trial asks just before it rolls back.
create or replace function agent.turn_effects(p_turn bigint)
returns json
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select to_json(array_remove(array[
               case when exists (select from internal.chat_tickets(c.id)) then 'ticket' end,
               case when exists (select from data.escalation where conversation_id = c.id)
                    then 'escalation' end,
               case when exists (select from data.unanswered_question where turn_id = p_turn)
                    then 'unanswered' end], null))
      from internal.turn_conversation(p_turn) c;
$$;
