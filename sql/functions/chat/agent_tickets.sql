-- What the agent may do with a customer's tickets.

-- One ticket a turn, however often the turn is retried or the model repeats itself. One that
-- the turn's own hand-off has just left behind, or a photo alone, is given the better wording.
create or replace function agent.create_ticket(
    p_turn bigint, p_issue text, p_priority text, p_email text default null)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_conversation bigint := internal.lock_turn_conversation(p_turn);
    v_ticket text := (select id from data.ticket where turn_id = p_turn);
begin
    if v_ticket is null then
        update data.ticket
           set turn_id = p_turn, issue = p_issue, priority = coalesce(p_priority, priority)
         where id = (select id from data.ticket
                      where conversation_id = v_conversation and turn_id is null
                        and status = 'open' and first_response_at is null
                        and (created_at >= (select started_at from data.turn where id = p_turn)
                             or issue = internal.photo_issue())
                      limit 1)
        returning id into v_ticket;
    end if;
    if v_ticket is null then
        update data.conversation set email = lower(p_email)
         where id = v_conversation and email is null and p_email is not null;
        v_ticket := internal.open_ticket(v_conversation, p_issue, p_priority, null, 'chat', p_turn);
    end if;
    return internal.ticket_for_customer(v_ticket);
end;
$$;

-- Whether an unresolved ticket of this conversation lacks an address, and whether there is any.
create or replace function agent.contact_need(p_turn bigint)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select jsonb_build_object('has_ticket', count(*) > 0, 'lacks_email', count(*) > count(k.email))
      from data.turn t, internal.chat_tickets(t.conversation_id) k
     where t.id = p_turn and k.resolved_at is null and k.channel = 'chat';
$$;

create or replace function agent.save_contact(p_turn bigint, p_email text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.keep_email(internal.lock_turn_conversation(p_turn), p_email);
$$;

-- The customer's own tickets. A ticket's or an escalation's reference narrows the list, and opens
-- nothing.
create or replace function agent.own_tickets(p_turn bigint, p_ticket text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select jsonb_build_object('tickets', coalesce(jsonb_agg(
               internal.ticket_for_customer(id) order by created_at desc), '[]'))
      from (select k.id, k.created_at
              from data.turn t
              join data.conversation c on c.id = t.conversation_id
              join data.ticket k on k.id = any (array(select id from internal.chat_tickets(c.id)))
                   or k.email = case when c.proven_until > now() then c.proven_email end
             where t.id = p_turn and k.merged_into is null and (p_ticket is null or k.id in (
                       upper(p_ticket),
                       (select merged_into from data.ticket where id = upper(p_ticket)),
                       (select ticket_id from data.escalation where id = upper(p_ticket))))
             order by k.created_at desc limit 5) own;
$$;
