-- Proof that an order is the customer's. Whoever lacks it learns nothing, not even that the order
-- exists. Proof comes from the conversation's own rows, never from a tool's arguments.

create or replace function internal.means_latest(p_typed text)
returns boolean
language sql immutable
as $$
    select p_typed ~* '^\W*(my |the )?(last|latest|newest|(most )?recent)\M\D*$';
$$;

create or replace function internal.is_proven_address(c data.conversation, p_typed text)
returns boolean
language sql stable
as $$
    select (c.proven_until > now() and c.proven_email = lower(p_typed)) is true;
$$;

-- Asks for an order's number, and shows a proven customer their latest orders to choose from.
create or replace function internal.order_choice(c data.conversation)
returns jsonb
language plpgsql stable
as $$
begin
    return jsonb_build_object('awaits', 'order_number', 'orders', array(
        select jsonb_build_object(
                   'number', number, 'status', status,
                   'placed_on', internal.day_name((placed_at at time zone shop.time_zone)::date))
          from data.customer_order, data.shop
         where c.proven_until > now() and email = c.proven_email
         order by placed_at desc nulls last, customer_order.id desc limit 5));
end;
$$;

-- The order that was asked for, if it is proven to be this customer's. Their address stands for
-- their order if they have only one.
create or replace function internal.own_order(c data.conversation, p_typed text)
returns bigint
language plpgsql stable
as $$
declare
    v_email text := case when c.proven_until > now() then c.proven_email end;
    v_order bigint;
begin
    if internal.means_latest(p_typed) then
        return (select id from data.customer_order where email = v_email
                 order by placed_at desc nulls last, id desc limit 1);
    elsif internal.is_proven_address(c, p_typed) then
        return (select min(id) from data.customer_order where email = v_email having count(*) = 1);
    end if;
    v_order := internal.find_order(p_typed);
    return (select id from data.customer_order where id = v_order and email = v_email);
end;
$$;

create or replace function internal.is_live(p data.challenge)
returns boolean
language sql stable
as $$
    select p.tries < 3 and p.created_at > now() - interval '10 minutes';
$$;

-- Mails a code to the order's address; `p_typed` is the order's number, or the address itself.
-- Asking again within a minute sends no second one. Earlier codes stay good: mail may arrive out of
-- order, and a mistyped code reads like an order number.
create or replace function internal.challenge(p_conversation bigint, p_typed text, p_wish jsonb)
returns jsonb
language plpgsql
as $$
declare
    v_by_address boolean := p_typed ~ '^\S+@\S+$';
    v_order bigint := case when not v_by_address then internal.find_order(p_typed)
                           when lower(p_typed) = any (internal.typed_addresses(p_conversation))
                           then (select min(id) from data.customer_order
                                  where email = lower(p_typed)) end;
    v_email text := (select email from data.customer_order where id = v_order);
    -- An unknown order meets the limits just as a known one does.
    v_counted text := coalesce(v_email, case when v_by_address then lower(p_typed)
                                             else regexp_replace(p_typed, '\D', '', 'g') end);
    v_reply jsonb := jsonb_build_object('awaits', 'code', 'asked', p_typed);
    v_code text;
    v_wish jsonb;
    v_asked_at timestamptz;
begin
    with renewed as (
        update data.challenge c set wish = coalesce(p_wish, wish)
         where conversation_id = p_conversation and typed = p_typed and internal.is_live(c)
        returning wish, created_at)
    select wish, created_at into v_wish, v_asked_at from renewed order by created_at desc limit 1;
    if v_asked_at > now() - interval '1 minute' then
        return v_reply || '{"sent": "just now"}';
    elsif not (internal.allow('codes for chat ' || p_conversation, 6, '1 hour')
               and internal.allow('codes an hour ' || v_counted, 3, '1 hour')
               and internal.allow('codes a day ' || v_counted, 10, '1 day')) then
        return case when v_asked_at is null then v_reply - 'awaits' else v_reply end
               || '{"sent": "too many"}';
    end if;

    if internal.is_email(v_email) then
        -- The first bytes of a UUID come from the strong generator; random() is not one.
        v_code := to_char(('x' || left(gen_random_uuid()::text, 8))::bit(32)::bigint % 1000000,
                          'FM000000');
        perform internal.queue_mail(v_email, 'Your code for ' || name, format(
            E'Your code is %s\n\nEnter it in the chat with %s within 10 minutes. If you did '
            'not ask about an order there, ignore this mail and give the code to nobody.',
            v_code, name), p_is_fleeting => true) from data.shop;
    end if;

    insert into data.challenge (conversation_id, typed, email, code, wish)
    values (p_conversation, p_typed, case when v_by_address then lower(p_typed) else v_email end,
            v_code, coalesce(v_wish, p_wish));
    return v_reply;
end;
$$;

create or replace function agent.resend_code(p_turn bigint, p_typed text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.challenge(conversation_id, p_typed, null) from data.turn where id = p_turn;
$$;

-- The last three addresses that the customer typed. More would let one message try a whole list.
create or replace function internal.typed_addresses(p_conversation bigint)
returns text[]
language sql stable
as $$
    select array(
        select lower(a.found[1])
          from (select id, content from data.message
                 where conversation_id = p_conversation and role = 'user'
                 order by id desc limit 10) m,
               regexp_matches(m.content, internal.email_pattern(), 'g')
                   with ordinality a (found, position)
         order by m.id desc, a.position limit 3);
$$;

-- A wrong guess uses up a try of every code that is still valid. The right one proves the address for
-- two hours, and returns what the customer had asked for. A retried turn gets the same reply.
create or replace function agent.verify_code(p_turn bigint, p_code text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    c data.conversation := internal.turn_conversation(p_turn);
    v_challenge data.challenge;
begin
    select * into v_challenge from data.challenge x
     where conversation_id = c.id and code = p_code and internal.is_live(x);
    if not found then
        update data.challenge x set tries = tries + 1
         where conversation_id = c.id and internal.is_live(x);
        return coalesce(
            (select jsonb_build_object('code_is', 'wrong', 'awaits', 'code', 'asked', typed)
               from data.challenge x where conversation_id = c.id and internal.is_live(x)
              order by created_at desc limit 1),
            '{"code_is": "spent"}');
    end if;

    update data.conversation
       set proven_email = v_challenge.email, proven_until = now() + interval '2 hours'
     where id = c.id;
    return jsonb_build_object('code_is', 'right', 'asked', v_challenge.typed,
                              'wish', v_challenge.wish);
end;
$$;

create or replace function timer.forget_challenges()
returns void
language sql
as $$
    delete from data.challenge where created_at < now() - interval '1 hour';
$$;

create or replace function customer.identity_secret()
returns jsonb
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select to_jsonb(identity_secret) from data.shop;
$$;

-- For an identity whose signature the caller has checked.
create or replace function customer.prove_identity(p_session uuid, p_email text, p_expires bigint)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_email text := internal.checked_email(p_email);
    v_left numeric := p_expires - extract(epoch from now());
    c data.conversation;
begin
    if v_left <= 0 then
        raise sqlstate 'PT401' using message = 'The identity has expired. Reload the page.';
    elsif v_left > 7 * 86400 then
        raise sqlstate 'PT400' using message = 'An identity may last at most seven days.';
    end if;

    -- Another customer at the same browser must not inherit the first one's chat.
    c := internal.lock_conversation(p_session);
    if coalesce(c.signed_email, c.proven_email) <> v_email then
        update data.conversation set session_id = default where id = c.id;
        c := internal.lock_conversation(p_session);
    end if;
    -- The widget signs in before each message, which must not undo a code for a second address.
    update data.conversation
       set signed_email = v_email, proven_email = v_email, proven_until = to_timestamp(p_expires)
     where id = c.id and (proven_email <> v_email and proven_until > now()) is not true;
    return jsonb_build_object('email', v_email, 'until', to_timestamp(p_expires));
end;
$$;
