-- A request that has been filed can be asked after, and withdrawn until it is decided.

-- Those made in this conversation, and those for the orders of an address that it has proved.
create or replace function internal.own_requests(c data.conversation)
returns setof data.order_request
language plpgsql stable
as $$
begin
    return query
    select * from data.order_request where conversation_id = c.id and proposal_id is not null
    union
    select r.* from data.customer_order o join data.order_request r on r.order_id = o.id
     where c.proven_until > now() and o.email = c.proven_email and r.proposal_id is not null;
end;
$$;

-- The latest five, without those that a correction has replaced. An order narrows the list.
create or replace function internal.requests_for_customer(c data.conversation, p_order bigint)
returns jsonb
language plpgsql stable
as $$
begin
    return to_jsonb(array(
        select internal.request_for_customer(r)
          from internal.own_requests(c) r join data.proposal p on p.id = r.proposal_id
         where r.order_id = coalesce(p_order, r.order_id)
           and not (p.status = 'withdrawn' and exists (
               select from data.order_request where replaces = p.id and proposal_id is not null))
         order by r.id desc limit 5));
end;
$$;

-- Withdraws the one pending request that the order and the kind of change pick out; either may be
-- null. If they pick out several or none, the reply lists what there is.
create or replace function agent.withdraw_request(p_turn bigint, p_typed text, p_change text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    c data.conversation := internal.turn_conversation(p_turn);
    v_meant data.order_request[] := array(
        select r from internal.own_requests(c) r join data.proposal p on p.id = r.proposal_id
         where p.status = 'pending' and r.change = coalesce(p_change, r.change)
           and (p_typed is null or r.order_id = internal.find_order(p_typed)));
    v_request data.order_request := v_meant[1];
begin
    if cardinality(v_meant) = 1 then
        if internal.take_back(v_request.proposal_id) then
            return jsonb_build_object('withdrawn', internal.request_for_customer(v_request));
        end if;
    end if;
    return jsonb_build_object('requests', internal.requests_for_customer(c, null),
                              'is_unclear', cardinality(v_meant) > 1);
end;
$$;

-- A request whose order or conversation is deleted leaves the queue.
create or replace function internal.withdraw_request()
returns trigger
language plpgsql
as $$
begin
    update data.proposal set status = 'withdrawn' where id = old.proposal_id and status = 'pending';
    return null;
end;
$$;

create or replace trigger withdraw after delete on data.order_request
    for each row execute function internal.withdraw_request();
