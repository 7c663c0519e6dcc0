-- What follows from a colleague's decision on a customer's request.

-- Tells the customer by mail, and in their chat if there is one.
create or replace function internal.tell_requester(
    p_order bigint, p_conversation bigint, p_author text, p_news text, p_more text)
returns void
language plpgsql
as $$
declare
    v_text text := concat_ws(E'\n\n', p_news, nullif(p_more, ''));
begin
    perform internal.post_message(internal.lock_live_conversation(p_conversation), 'staff', v_text,
                                  p_author)
      where p_conversation is not null;
    perform internal.queue_mail(o.email, p_news, v_text) from data.shop, data.customer_order o
      where sends_mail and o.id = p_order and o.email is not null;
end;
$$;

-- Tells the customer, and the shop's other systems.
create or replace function internal.announce_decision(r data.order_request)
returns void
language plpgsql
as $$
declare
    p data.proposal := (select x from data.proposal x where id = r.proposal_id);
    o data.customer_order := (select x from data.customer_order x where id = r.order_id);
    v_news text := format('Your request to %s order %s was %s.',
        case r.change when 'address' then 'change the address of'
                      when 'return' then 'return items from' else 'cancel' end,
        o.number, case p.status when 'approved' then 'approved' else 'declined' end);
begin
    perform internal.tell_requester(o.id, r.conversation_id, p.decided_by, v_news, concat_ws(
        E'\n\n', p.note, internal.request_for_customer(r) ->> 'instructions'));
    perform internal.enqueue('request.' || p.status, internal.request_payload(r));
end;
$$;

-- A return changes nothing yet: the goods have still to come back.
create or replace function internal.apply_order_change(p_proposal bigint)
returns void
language plpgsql
as $$
declare
    r data.order_request := (select x from data.order_request x where proposal_id = p_proposal);
    v_refusal text;
begin
    if r.change <> 'return' then
        perform from data.customer_order where id = r.order_id for no key update;
        v_refusal := internal.why_ineligible(r.order_id, r.change);
        if v_refusal is not null then
            raise sqlstate 'PT409' using message = v_refusal;
        elsif internal.hand_to_platform(r) then
            perform internal.enqueue('request.approved', internal.request_payload(r));
            return;
        end if;
        update data.customer_order
           set status = case r.change when 'cancel' then 'cancelled' else status end,
               shipping_address = coalesce(r.address, shipping_address)
         where id = r.order_id;
    end if;
    perform internal.announce_decision(r);
end;
$$;

create or replace function internal.reject_order_change(p_proposal bigint)
returns void
language sql
as $$
    select internal.announce_decision(r) from data.order_request r where proposal_id = p_proposal;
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

-- Any colleague may decide a customer's request, unless it moves money.
create or replace function staff.decide_request(
    p_session text, p_id bigint, p_status text, p_note text,
    p_refund numeric default null, p_address jsonb default null)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    v_proposal data.proposal;
begin
    if not exists (select from data.proposal where id = p_id and kind = 'order_change') then
        raise sqlstate 'PT404' using message = 'There is no such request.';
    end if;
    v_proposal := internal.lock_proposal(p_id, null);
    perform internal.check_approval(p_session, p_id, p_refund, p_address) where p_status = 'approved';
    return internal.decide(v_proposal, v_staff, p_status, p_note);
end;
$$;
