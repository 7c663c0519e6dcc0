-- A copy of all that is kept of one customer. Each internal.export_NAME gives its member NAME.

create or replace function internal.export_orders(p data.person)
returns jsonb
language sql stable
as $$
    select to_jsonb(array(
        select internal.order_in_full(id)
               || jsonb_build_object('name', customer_name, 'address', shipping_address)
          from data.customer_order where id = any (p.orders) order by placed_at));
$$;

create or replace function internal.export_conversations(p data.person)
returns jsonb
language sql stable
as $$
    select to_jsonb(array(
        select jsonb_build_object(
            'started_at', c.created_at,
            'messages', array(select internal.message_json(m) from data.message m
                               where conversation_id = c.id order by id),
            'ratings', array(select to_jsonb(r) - 'conversation_id' from data.answer_rating r
                              where conversation_id = c.id),
            'photos', array(select jsonb_build_object('name', file_name, 'type', content_type,
                                                      'base64', encode(content, 'base64'))
                              from data.attachment where conversation_id = c.id order by id))
          from data.conversation c
         where id = any (p.conversations)
           and exists (select from data.message where conversation_id = c.id)
         order by id));
$$;

create or replace function internal.export_tickets(p data.person)
returns jsonb
language sql stable
as $$
    select to_jsonb(array(
        select internal.ticket_payload(t) || jsonb_build_object(
            'rating', rating, 'rating_comment', rating_comment,
            'replies', array(select jsonb_build_object('from', kind, 'message', body,
                                                       'created_at', created_at)
                               from data.ticket_reply
                              where ticket_id = t.id and kind <> 'note' order by id))
          from data.ticket t where id = any (p.tickets) order by created_at));
$$;

create or replace function internal.export_mail(p data.person)
returns jsonb
language sql stable
as $$
    select coalesce(jsonb_agg(internal.mail_json(m) order by id), '[]')
      from data.received_mail m
     where received_at is not null and (ticket_id = any (p.tickets) or writer = p.email);
$$;

create or replace function internal.export_requests(p data.person)
returns jsonb
language sql stable
as $$
    select to_jsonb(array(select internal.request_payload(r) from data.order_request r
                           where conversation_id = any (p.conversations) and proposal_id is not null));
$$;

create or replace function internal.export_stock_alerts(p data.person)
returns jsonb
language sql stable
as $$
    select to_jsonb(array(select name from data.stock_alert a
                            join data.product on id = a.product_id where a.email = p.email));
$$;

create or replace function internal.export_unanswered_questions(p data.person)
returns jsonb
language sql stable
as $$
    select to_jsonb(array(select question from data.unanswered_question
                           where turn_id = any (p.turns) order by id));
$$;

-- Doubtful matches may be somebody else's words, so they are only counted.
create or replace function staff.export_customer(p_session text, p_email text, p_also jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    f record := internal.find_person(internal.checked_email(p_email), p_also);
    v_export jsonb := internal.findings(f.person, f.doubts) - 'doubtful' || jsonb_build_object(
        'email', (f.person).email, 'doubtful_left_out', jsonb_array_length(f.doubts));
    v_name text;
    v_part jsonb;
begin
    for v_name in select internal.privacy_parts('export') loop
        execute format('select internal.%I($1)', 'export_' || v_name) into v_part using f.person;
        v_export := v_export || jsonb_build_object(v_name, v_part);
    end loop;
    perform internal.audit(v_owner, 'customer.exported');
    return v_export;
end;
$$;
