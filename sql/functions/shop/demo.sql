-- Leaving the demo shop behind. The shop's own products, orders, FAQ and people stay.

-- A demo product or supplier that is given other words is the owner's own from then on. A price or
-- a count that was changed to try things out does not make it so.
create or replace function internal.adopt()
returns trigger
language plpgsql
as $$
begin
    new.is_demo := false;
    return new;
end;
$$;

create or replace trigger adopt before update on data.product for each row
    when (old.is_demo and (old.name, old.sku, old.specs, old.description)
                          is distinct from (new.name, new.sku, new.specs, new.description))
    execute function internal.adopt();
create or replace trigger adopt before update on data.supplier for each row
    when (old.is_demo and old.name <> new.name) execute function internal.adopt();

create or replace function internal.remove_demo_catalogue()
returns void
language plpgsql
as $$
declare
    v_proposals bigint[] := array(
        select proposal_id from data.proposal_line l left join data.product p on p.id = l.product_id
         group by proposal_id having bool_and(p.is_demo));
begin
    delete from data.customer_order where is_demo;
    delete from data.faq_entry where is_demo;
    -- The ledger lets a demo product take its movements with it, and nothing else.
    delete from data.product where is_demo;
    delete from data.purchase_order o
     where proposal_id = any (v_proposals)
       and not exists (select from data.purchase_line where purchase_order_id = o.id);
    delete from data.proposal p
     where id = any (v_proposals)
       and not exists (select from data.stock_movement where proposal_id = p.id)
       and not exists (select from data.purchase_order where proposal_id = p.id);
    delete from data.supplier where is_demo;
end;
$$;

-- The chats, tickets and hand-offs made while trying the demo, which would skew every report.
-- Nothing tells a trial from a real customer's chat, so only the owner can ask for this. Even then
-- what came by mail, or is about an order of the shop's own, stays.
create or replace function internal.remove_demo_conversations()
returns void
language plpgsql
as $$
declare
    v_trials bigint[] := array(
        with recursive kept (id) as (
            select t.conversation_id
              from data.ticket t left join data.customer_order o on o.id = t.order_id
             where t.channel = 'mail' or not o.is_demo
            union
            select conversation_id from data.order_request
             where order_id in (select id from data.customer_order where not is_demo)
            union
            select successor_id from data.conversation join kept using (id)
             where successor_id is not null)
        select id from data.conversation except select id from kept);
begin
    delete from data.escalation where conversation_id = any (v_trials);
    delete from data.ticket where conversation_id = any (v_trials);
    delete from data.attachment where conversation_id = any (v_trials);
    delete from data.message where conversation_id = any (v_trials);
    delete from data.tool_call
     where turn_id in (select id from data.turn where conversation_id = any (v_trials));
    delete from data.turn where conversation_id = any (v_trials);
    delete from data.conversation where id = any (v_trials);
end;
$$;

create or replace function staff.remove_demo(p_session text, p_delete_conversations boolean)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_was_demo boolean;
begin
    update data.shop
       set is_demo = false, shows_traces = false,
           name = case when name = 'TechStore' then 'My shop' else name end
     where is_demo;
    v_was_demo := found;
    delete from data.proposal
     where id in (select proposal_id from data.order_request r
                    join data.customer_order o on o.id = r.order_id where o.is_demo);
    if v_was_demo and p_delete_conversations then
        perform internal.remove_demo_conversations();
    end if;
    perform internal.remove_demo_catalogue();
    if v_was_demo then
        perform internal.audit(v_owner, 'demo.remove');
    end if;
    return jsonb_build_object('removed', v_was_demo);
end;
$$;
