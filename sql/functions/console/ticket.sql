-- A ticket's screen: the whole ticket, from desk/ and mail/, and what staff do to it there.

create or replace function staff.get_ticket(p_session text, p_ticket text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    t data.ticket := (select x from data.ticket x where id = p_ticket);
begin
    if t.id is null then
        raise sqlstate 'PT404' using message = 'There is no such ticket.';
    end if;
    return internal.ticket_summary(t) || internal.ticket_mail(t, v_staff) || jsonb_build_object(
        'thread', internal.ticket_thread(t),
        'last_reply_id', (select coalesce(max(id), 0) from data.ticket_reply
                          where ticket_id = t.id),
        'transcript', internal.transcript(t.conversation_id),
        'order', internal.order_for_staff(t.order_id, t.conversation_id),
        'product', (select jsonb_build_object('id', id, 'name', name, 'sku', sku,
                                              'warranty', warranty)
                      from data.product where id = t.product_id),
        'other_tickets', (select coalesce(jsonb_agg(o), '[]')
                            from (select id, issue, status from data.ticket
                                   where email = t.email and id <> t.id and merged_into is null
                                   order by created_at desc limit 5) o),
        'merge_with', internal.merge_suggestion(t),
        'typing', array(select internal.staff_name(staff_id) from data.ticket_typist
                         where ticket_id = t.id and staff_id <> v_staff and typing_until > now()));
end;
$$;

create or replace function staff.update_ticket(p_session text, p_ticket text, p_change jsonb)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.change_ticket(internal.require_staff(p_session), p_ticket, p_change);
    select staff.get_ticket(p_session, p_ticket);
$$;

create or replace function staff.set_ticket_reason(p_session text, p_ticket text, p_reason text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_staff(p_session);
    select internal.require_one_of('reason', p_reason, variadic internal.ticket_reasons());
    select internal.lock_ticket(p_ticket);
    update data.ticket set reason = p_reason where id = p_ticket;
    select staff.get_ticket(p_session, p_ticket);
$$;

-- `p_seen`, if given, is the last_reply_id that the writer had on screen: two colleagues who
-- answer at once do not both reach the customer.
create or replace function staff.reply_to_ticket(
    p_session text, p_ticket text, p_body text, p_status text, p_seen bigint)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    v_ticket data.ticket := internal.lock_ticket(p_ticket);
    v_faster text := (select author from data.ticket_reply
                       where ticket_id = p_ticket and id > p_seen and kind = 'staff'
                         and staff_id <> v_staff limit 1);
begin
    if v_faster is not null then
        raise sqlstate 'PT409' using message =
            format('%s has just replied. Read that first; your text was not sent.', v_faster);
    end if;

    perform internal.staff_reply(v_staff, v_ticket, p_body, p_status);
    delete from data.ticket_typist where staff_id = v_staff;
    return staff.get_ticket(p_session, p_ticket);
end;
$$;

-- A note is never written to data.message, so no customer route can show it.
create or replace function staff.add_ticket_note(p_session text, p_ticket text, p_body text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
begin
    perform internal.lock_ticket(p_ticket);
    insert into data.ticket_reply (ticket_id, kind, staff_id, author, body)
    values (p_ticket, 'note', v_staff, internal.staff_name(v_staff), p_body);
    perform internal.add_ticket_words(p_ticket, p_body);
    return staff.get_ticket(p_session, p_ticket);
end;
$$;

create or replace function staff.mark_typing(p_session text, p_ticket text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    insert into data.ticket_typist
    values (internal.require_staff(p_session), p_ticket, now() + interval '15 seconds')
        on conflict (staff_id) do update
       set ticket_id = excluded.ticket_id, typing_until = excluded.typing_until;
    select jsonb_build_object('status', 'ok');
$$;

create or replace function staff.remove_copy(p_session text, p_ticket text, p_address text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_staff(p_session);
    update data.mail_thread set cc = array_remove(cc, lower(p_address)) where ticket_id = p_ticket;
    select staff.get_ticket(p_session, p_ticket);
$$;

create or replace function staff.resend_ticket_mail(p_session text, p_ticket text, p_id bigint)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_staff(p_session);
    select internal.retry_deliveries(
        array(select id from data.outbox where id = p_id and ticket_id = p_ticket));
    select staff.get_ticket(p_session, p_ticket);
$$;

-- Common mail servers take 25 MB, and base64 adds a third.
create or replace function staff.add_reply_file(
    p_session text, p_ticket text, p_name text, p_type text, p_base64 text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
begin
    perform internal.lock_ticket(p_ticket);
    insert into data.reply_file (ticket_id, staff_id, file_name, content_type, content)
    values (p_ticket, v_staff,
            coalesce(nullif(btrim(left(regexp_replace(p_name, '[[:cntrl:]/\\]', ' ', 'g'), 100)), ''),
                     'file'),
            p_type, decode(p_base64, 'base64'));
    if (select count(*) > 10 or sum(length(content)) > 15 * 2 ^ 20
          from data.reply_file where ticket_id = p_ticket and staff_id = v_staff) then
        raise sqlstate 'PT413' using message = 'A reply may carry 10 files, of 15 MiB together.';
    end if;
    return staff.get_ticket(p_session, p_ticket);
end;
$$;

create or replace function staff.remove_reply_file(p_session text, p_ticket text, p_id bigint)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_staff(p_session);
    delete from data.reply_file
     where id = p_id and ticket_id = p_ticket and staff_id = internal.require_staff(p_session);
    select staff.get_ticket(p_session, p_ticket);
$$;
