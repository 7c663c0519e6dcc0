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

create or replace function internal.why_not_request(p_order bigint, p_change text)
returns text
language sql stable
as $$
    select coalesce(
        (select 'That request is already with our team.'
           from data.order_request r join data.proposal p on p.id = r.proposal_id
          where r.order_id = p_order and r.change = p_change and p.status = 'pending' limit 1),
        internal.why_ineligible(p_order, p_change));
$$;

-- `p_wish` is {change, words, address}. The order is the customer's own.
create or replace function internal.draft_request(p_turn bigint, p_order bigint, p_wish jsonb)
returns jsonb
language plpgsql
as $$
declare
    v_reply jsonb := (select jsonb_build_object('about', number, 'change', p_wish -> 'change')
                        from data.customer_order where id = p_order);
    v_refusal text := internal.why_not_request(p_order, p_wish ->> 'change');
begin
    if v_reply is null then
        return '{}';
    elsif v_refusal is not null then
        return v_reply || jsonb_build_object('refusal', v_refusal);
    elsif p_wish ->> 'change' = 'address' and p_wish ->> 'address' is null then
        return v_reply || '{"awaits": "address"}';
    end if;

    delete from data.order_request where turn_id = p_turn and proposal_id is null;
    insert into data.order_request (turn_id, conversation_id, order_id, change, words, address)
    select p_turn, conversation_id, p_order, p_wish ->> 'change', p_wish ->> 'words',
           p_wish ->> 'address'
      from data.turn where id = p_turn;
    return v_reply || jsonb_build_object('awaits', 'confirmation', 'address', p_wish -> 'address');
end;
$$;

create or replace function internal.letters_of(p_text text)
returns text
language sql immutable
as $$
    select regexp_replace(lower(p_text), '[^[:alnum:]]', '', 'g');
$$;

create or replace function agent.request_change(
    p_turn bigint, p_typed text, p_change text, p_address text, p_can_mail boolean)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    c data.conversation := internal.turn_conversation(p_turn);
    v_own bigint := internal.own_order(c, p_typed);
    v_wish jsonb := jsonb_build_object(
        'change', p_change,
        -- A bare order number answers a question; the wish and its reason came before it.
        'words', (select left(content, 2000)
                    from (select id, content from data.message
                           where conversation_id = c.id and role = 'user' order by id desc limit 2) m
                   order by content !~ '\s', id desc limit 1),
        -- A model may not make an address up.
        'address', case when p_change = 'address' and length(internal.letters_of(p_address)) >= 8
                         and strpos(internal.letters_of(internal.customer_text(c.id)),
                                    internal.letters_of(p_address)) > 0 then p_address end);
begin
    if v_own is not null then
        return internal.draft_request(p_turn, v_own, v_wish);
    elsif internal.means_latest(p_typed) then
        return jsonb_build_object('awaits', 'number', 'change', p_change);
    elsif p_can_mail then
        return internal.challenge(c.id, p_typed, v_wish);
    end if;
    return '{"cannot_prove": true}';
end;
$$;

create or replace function internal.request_payload(r data.order_request)
returns jsonb
language sql stable
as $$
    select jsonb_build_object('proposal', r.proposal_id, 'change', r.change, 'order', number,
                              'email', email, 'address', r.address, 'message', r.words)
      from data.customer_order where id = r.order_id;
$$;

-- The customer's yes or no to the draft of the turn before. Proof and eligibility must still hold.
create or replace function agent.confirm_change(p_turn bigint, p_agreed boolean)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    c data.conversation := internal.turn_conversation(p_turn);
    r data.order_request := (select x from data.order_request x where turn_id = c.last_turn_id);
    o data.customer_order;
    v_reply jsonb;
    v_refusal text;
begin
    select * into o from data.customer_order
     where id = r.order_id and email = c.proven_email and c.proven_until > now() for no key update;
    if not found then
        raise sqlstate 'PT409' using message = 'That request has lapsed. Please ask for it again.';
    end if;

    v_reply := jsonb_build_object('about', o.number, 'change', r.change, 'agreed', p_agreed);
    if r.proposal_id is not null or not p_agreed then
        return v_reply;
    end if;
    v_refusal := internal.why_not_request(o.id, r.change);
    if v_refusal is not null then
        return v_reply || jsonb_build_object('refusal', v_refusal);
    end if;

    insert into data.proposal (kind, source, input, proposed_by, detail)
    values ('order_change', 'chat', r.words, o.email, jsonb_build_object(
        'change', r.change, 'order', o.number, 'order_id', o.id, 'status', o.status,
        'address', r.address, 'items', internal.order_in_full(o.id) -> 'items'))
    returning id into r.proposal_id;
    update data.order_request set proposal_id = r.proposal_id where id = r.id;
    perform internal.enqueue('request.created', internal.request_payload(r));
    return v_reply;
end;
$$;
