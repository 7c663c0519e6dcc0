-- Telling of what has become of a customer's request.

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
