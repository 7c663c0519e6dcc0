-- What the agent may do with a customer's tickets.

-- Adds what the customer has gone on to say, once, and with it any order or product that it names.
create or replace function internal.add_to_issue(p_ticket text, p_text text)
returns void
language plpgsql
as $$
declare
    v_order bigint := internal.mentioned_order(p_text);
begin
    update data.ticket
       set issue = issue || E'\n\n' || p_text, order_id = coalesce(order_id, v_order),
           product_id = coalesce(product_id,
                                 internal.mentioned_product(p_text, coalesce(order_id, v_order)))
     where id = p_ticket and strpos(issue, p_text) = 0 and length(issue) < 4000;
end;
$$;

-- The chat's unresolved ticket for the same problem: one that shares a word of `p_subject`, or the
-- latest if the report `p_continues` it. A report about another order is another problem.
create or replace function internal.same_ticket(
    p_conversation bigint, p_issue text, p_subject text, p_continues boolean)
returns text
language plpgsql stable
as $$
begin
    return (
        select id
          from internal.chat_tickets(p_conversation),
               lateral (select issue = p_issue
                               or tsvector_to_array(to_tsvector('english', issue))
                                  && tsvector_to_array(to_tsvector('english', p_subject))) s (fits)
         where resolved_at is null and (fits or p_continues)
           and (p_subject <> '' and order_id <> internal.mentioned_order(p_issue)) is not true
         order by fits desc nulls last, created_at desc limit 1);
end;
$$;

-- A second report of a problem is added to its ticket, and the reply says `is_known`. A turn opens
-- at most one ticket, however often it is retried or the model repeats itself. A ticket made by this
-- turn's hand-over, or by a photo with no text, is reused and gets `p_issue` as its wording.
create or replace function agent.create_ticket(
    p_turn bigint, p_issue text, p_priority text, p_email text default null,
    p_subject text default null, p_continues boolean default false)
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
    if v_ticket is not null then
        return internal.ticket_for_customer(v_ticket);
    end if;

    perform internal.keep_email(id, p_email) from data.conversation
      where id = v_conversation and email is null and p_email is not null;
    v_ticket := internal.same_ticket(v_conversation, p_issue, p_subject, p_continues);
    if v_ticket is null then
        v_ticket := internal.open_ticket(v_conversation, p_issue, p_priority, null, 'chat', p_turn);
        return internal.ticket_for_customer(v_ticket);
    end if;
    perform internal.add_to_issue(v_ticket, p_issue);
    update data.ticket set priority = p_priority
     where id = v_ticket and p_priority in ('high', 'urgent')
       and internal.response_hours(p_priority) < internal.response_hours(priority);
    return internal.ticket_for_customer(v_ticket) || '{"is_known": true}';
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

-- `p_more` is the message, if it says more than the address. It goes to the latest ticket.
create or replace function agent.save_contact(p_turn bigint, p_email text, p_more text default null)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_conversation bigint := internal.lock_turn_conversation(p_turn);
begin
    perform internal.add_to_issue(internal.same_ticket(v_conversation, p_more, null, true), p_more)
      where p_more is not null;
    return internal.keep_email(v_conversation, p_email);
end;
$$;

-- The customer's own tickets and requests. A ticket's or an escalation's reference narrows the
-- list, and opens nothing.
create or replace function agent.own_tickets(p_turn bigint, p_ticket text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    return jsonb_build_object('requests', case when p_ticket is null then
               internal.requests_for_customer(internal.turn_conversation(p_turn), null) end) || (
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
             order by k.created_at desc limit 5) own);
end;
$$;

-- What a turn has left for staff. The Knowledge screen's preview asks before it rolls back.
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
