-- Deciding a customer's request, which changes the order or hands the change to the platform.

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
