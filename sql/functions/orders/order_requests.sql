-- A customer's wish to cancel, readdress or return an order: drafted by the agent, confirmed by
-- the customer, and carried out only by a colleague's approval.

-- Why the order cannot have that change now, or null.
create or replace function internal.why_ineligible(p_order bigint, p_change text)
returns text
language plpgsql stable
as $$
declare
    o data.customer_order := (select x from data.customer_order x where id = p_order);
    v_shop data.shop := (select s from data.shop s);
    v_state text := format('Order %s is %s, so ', o.number, replace(o.status, '_', ' '));
    -- Many platforms never report a delivery; then the window runs from dispatch.
    v_last_day date := (coalesce(o.delivered_at, o.shipped_at, o.placed_at)
                        at time zone v_shop.time_zone)::date + v_shop.return_days;
    v_today date := (now() at time zone v_shop.time_zone)::date;
begin
    if p_change <> 'return' then
        return case when o.status not in ('pending', 'on_hold', 'processing') then v_state || case
            p_change when 'cancel' then 'it can no longer be cancelled.'
                     else 'its address can no longer be changed.' end end;
    elsif o.status in ('cancelled', 'returned', 'refunded', 'failed') then
        return v_state || 'there is nothing to return.';
    elsif not (o.status = 'delivered' or o.status = 'shipped' and coalesce(o.eta < v_today, true)) then
        return v_state || 'it cannot be returned until it has arrived.';
    elsif v_last_day < v_today then
        return format('The return window of %s days for order %s ended on %s.',
                      v_shop.return_days, o.number, internal.day_name(v_last_day));
    end if;
    return null;
end;
$$;

-- The order's requests of one kind that a new one would repeat. A new address repeats none.
create or replace function internal.standing_requests(p_order bigint, p_change text)
returns setof data.order_request
language sql stable
as $$
    select r.* from data.order_request r join data.proposal p on p.id = r.proposal_id
     where r.order_id = p_order and r.change = p_change
       and (p.status = 'pending' or p.status = 'approved' and p_change = 'return')
     order by r.id;
$$;

-- The lines that no return has claimed, other than the one that is being corrected.
create or replace function internal.returnable_items(p_order bigint, p_replaces bigint)
returns setof data.order_item
language sql stable
as $$
    select * from data.order_item i
     where order_id = p_order
       and not exists (select from internal.standing_requests(p_order, 'return') r
                        where r.proposal_id is distinct from p_replaces
                          and coalesce(i.line_no = any (r.lines), true))
     order by line_no;
$$;

-- Whether staff already have what the draft asks for.
create or replace function internal.repeats_request(d data.order_request)
returns boolean
language sql stable
as $$
    select exists (
        select from internal.standing_requests(d.order_id, d.change) r
         where case d.change
               when 'address' then lower(r.address) = lower(d.address)
               when 'return' then r.proposal_id is distinct from d.replaces
                                  and coalesce(r.lines && d.lines, true)
               else true end);
$$;

-- What the order's owner may know of a request or a draft.
create or replace function internal.request_for_customer(r data.order_request)
returns jsonb
language sql stable
as $$
    select jsonb_strip_nulls(jsonb_build_object(
               'about', o.number, 'status', p.status, 'note', p.note, 'address', r.address,
               'change', case when r.is_exchange then 'exchange' else r.change end,
               'goods', (select string_agg(name, '; ' order by line_no) from data.order_item
                          where order_id = o.id and line_no = any (r.lines)),
               'instructions', case when r.change = 'return' and p.status = 'approved'
                                    then (select return_instructions from data.shop) end))
      from data.customer_order o left join data.proposal p on p.id = r.proposal_id
     where o.id = r.order_id;
$$;

create or replace function internal.standing_for_customer(p_order bigint, p_change text)
returns jsonb
language sql stable
as $$
    select jsonb_build_object('requests', array(
        select internal.request_for_customer(r) from internal.standing_requests(p_order, p_change) r));
$$;

-- Whether the customer typed every word of the text. A model may not make an address up.
create or replace function internal.was_typed(p_conversation bigint, p_text text)
returns boolean
language sql stable
as $$
    select array_remove(regexp_split_to_array(lower(p_text), '\W+'), '')
           <@ regexp_split_to_array(lower(internal.customer_text(p_conversation)), '\W+');
$$;

-- Handles a request about the customer's own order. The result is a refusal, the request that staff
-- already have, a question, or a draft that awaits confirmation.
create or replace function internal.draft_request(p_turn bigint, p_order bigint, p_wish jsonb)
returns jsonb
language plpgsql
as $$
declare
    d data.order_request := jsonb_populate_record(null::data.order_request, p_wish);
    v_reply jsonb := (select jsonb_build_object('about', number, 'change', d.change)
                        from data.customer_order where id = p_order);
    v_standing jsonb;
    v_refusal text;
    v_items jsonb;
begin
    d.order_id := p_order;
    d.conversation_id := (internal.turn_conversation(p_turn)).id;
    d.is_exchange := d.change = 'exchange';
    d.change := case when d.is_exchange then 'return' else d.change end;
    d.address := case when d.change = 'address' and internal.was_typed(d.conversation_id, d.address)
                      then d.address end;
    d.replaces := (select max(p.id) from internal.standing_requests(p_order, d.change) r
                     join data.proposal p on p.id = r.proposal_id and p.status = 'pending'
                    where d.change = 'address' or d.change = 'return' and p_wish ? 'corrects');
    v_standing := internal.standing_for_customer(p_order, d.change);
    v_items := (select jsonb_agg(jsonb_build_object('line', line_no, 'name', name))
                  from internal.returnable_items(p_order, d.replaces));

    if internal.repeats_request(d) and (d.change <> 'return' or d.lines is not null or v_items is null)
    then
        return v_reply || v_standing;
    end if;
    v_refusal := internal.why_ineligible(p_order, d.change);
    if v_refusal is not null then
        return v_reply || jsonb_build_object('refusal', v_refusal);
    elsif d.change = 'address' and d.address is null then
        return v_reply || '{"awaits": "postal_address"}';
    elsif d.change = 'return' and (d.reason is null or d.lines is null and v_items is not null) then
        return v_reply || jsonb_build_object('awaits', 'return_details', 'choices', v_items)
               || case when d.replaces is null then v_standing else '{}' end;
    end if;

    delete from data.order_request where turn_id = p_turn and proposal_id is null;
    insert into data.order_request (turn_id, conversation_id, order_id, change, words, address,
                                    lines, reason, is_exchange, policy, replaces)
    values (p_turn, d.conversation_id, p_order, d.change, left(d.words, 2000), d.address,
            d.lines, nullif(left(d.reason, 2000), ''), d.is_exchange, d.policy, d.replaces)
    returning * into d;
    return internal.request_for_customer(d) || jsonb_build_object(
        'awaits', 'confirmation', 'draft', d.id, 'replaces', d.replaces is not null);
end;
$$;

-- `p_wish` is {order, change, words} and, as they become known, address, lines, reason and policy.
create or replace function agent.request_change(p_turn bigint, p_wish jsonb, p_can_mail boolean)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    c data.conversation := internal.turn_conversation(p_turn);
    v_typed text := p_wish ->> 'order';
    v_own bigint := internal.own_order(c, v_typed);
begin
    if v_own is not null then
        return internal.draft_request(p_turn, v_own, p_wish);
    elsif internal.means_latest(v_typed) or internal.is_proven_address(c, v_typed) then
        return internal.order_choice(c);
    elsif p_can_mail then
        return internal.challenge(c.id, v_typed, p_wish);
    end if;
    return jsonb_build_object('cannot_prove', true, 'change', p_wish -> 'change');
end;
$$;

create or replace function internal.request_items(r data.order_request)
returns jsonb
language sql stable
as $$
    select coalesce(jsonb_agg(jsonb_build_object('name', name, 'sku', sku,
                                                 'quantity', trim_scale(quantity))
                              order by line_no), '[]')
      from data.order_item
     where order_id = r.order_id and coalesce(line_no = any (r.lines), true);
$$;

create or replace function internal.request_payload(r data.order_request)
returns jsonb
language sql stable
as $$
    select jsonb_build_object('proposal', r.proposal_id, 'change', r.change, 'order', number,
                              'email', email, 'address', r.address, 'message', r.words,
                              'items', internal.request_items(r), 'reason', r.reason,
                              'is_exchange', r.is_exchange)
      from data.customer_order where id = r.order_id;
$$;

-- Takes a request out of the queue. False if a colleague has decided it.
create or replace function internal.take_back(p_proposal bigint)
returns boolean
language plpgsql
as $$
begin
    update data.proposal set status = 'withdrawn' where id = p_proposal and status = 'pending';
    if not found then
        return false;
    end if;
    perform internal.enqueue('request.withdrawn', internal.request_payload(r))
       from data.order_request r where proposal_id = p_proposal;
    return true;
end;
$$;

-- The customer's yes or no to the draft that the previous answer put to them. Proof and eligibility
-- must still hold.
create or replace function agent.confirm_change(p_turn bigint, p_agreed boolean)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    c data.conversation := internal.turn_conversation(p_turn);
    r data.order_request := (
        select x from data.turn t
          join data.order_request x on x.id = (t.state #>> '{awaits, draft}')::bigint
         where t.id = c.last_turn_id and x.conversation_id = c.id);
    o data.customer_order;
    v_reply jsonb := internal.request_for_customer(r) || jsonb_build_object('agreed', p_agreed);
    v_refusal text;
begin
    -- A decision locks the proposal before the order, so this must too.
    perform from data.proposal where id = r.replaces for no key update;
    select * into o from data.customer_order
     where id = r.order_id and email = c.proven_email and c.proven_until > now() for no key update;
    if not found then
        raise sqlstate 'PT409' using message = 'That request has lapsed. Please ask for it again.';
    elsif r.proposal_id is not null or not p_agreed then
        return v_reply;
    end if;

    v_refusal := internal.why_ineligible(o.id, r.change);
    if v_refusal is not null then
        return v_reply || jsonb_build_object('refusal', v_refusal);
    elsif not internal.take_back(r.replaces) then
        r.replaces := null;
    end if;
    if internal.repeats_request(r) then
        return v_reply - 'agreed' || internal.standing_for_customer(o.id, r.change);
    end if;
    -- Another chat of the same customer may have filed an address since the draft was made.
    perform internal.take_back(proposal_id) from internal.standing_requests(o.id, 'address')
      where r.change = 'address';

    insert into data.proposal (kind, source, input, proposed_by, detail)
    values ('order_change', 'chat', r.words, o.email, jsonb_build_object(
        'change', r.change, 'order', o.number, 'order_id', o.id, 'status', o.status,
        'address', r.address, 'items', internal.request_items(r), 'reason', r.reason,
        'is_exchange', r.is_exchange, 'policy', r.policy))
    returning id into r.proposal_id;
    update data.order_request set proposal_id = r.proposal_id where id = r.id;
    perform internal.enqueue('request.created', internal.request_payload(r));
    return v_reply;
end;
$$;
