-- What the agent tells a customer of an order, according to the proof that they have given.

-- With no mail server: the order's number and its address, both typed, give its progress.
create or replace function internal.progress_by_address(p_conversation bigint, p_typed text)
returns jsonb
language plpgsql
as $$
declare
    v_id bigint := internal.find_order(p_typed);
    v_email text := (select email from data.customer_order where id = v_id);
    v_addresses text[] := internal.typed_addresses(p_conversation);
begin
    if v_addresses <> '{}' and v_email is not null then
        if internal.allow('guesses ' || v_id, 20, '1 hour') and v_email = any (v_addresses) then
            update data.conversation set email = v_email where id = p_conversation and email is null;
            return internal.order_progress(v_id);
        end if;
    end if;
    return jsonb_build_object('awaits', 'order_email', 'asked', p_typed, 'tried', v_addresses <> '{}');
end;
$$;

-- `p_lookup` is ORDER_LOOKUP. What the reply `awaits` is the customer's to give next.
create or replace function agent.order_status(
    p_turn bigint, p_typed text, p_lookup text, p_can_mail boolean)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    c data.conversation := internal.turn_conversation(p_turn);
    v_own bigint := internal.own_order(c, p_typed);
begin
    if v_own is not null then
        return internal.order_in_full(v_own)
               || jsonb_build_object('requests', internal.requests_for_customer(c, v_own));
    elsif internal.means_latest(p_typed) or internal.is_proven_address(c, p_typed) then
        return internal.order_choice(c);
    elsif p_typed ~ '^\S+@\S+$' then
        return case when p_can_mail then internal.challenge(c.id, p_typed, null)
                    else internal.order_choice(c) end;
    elsif coalesce(p_lookup = 'open', (select is_demo from data.shop)) then
        return coalesce(internal.order_progress(internal.find_order(p_typed)), '{}');
    elsif p_can_mail then
        return internal.challenge(c.id, p_typed, null);
    end if;
    return internal.progress_by_address(c.id, p_typed);
end;
$$;
