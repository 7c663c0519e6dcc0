-- The mail that is kept: on tickets, and set aside as automatic in case a person wrote it after all.

create or replace function internal.mail_json(m data.received_mail)
returns jsonb
language sql stable
as $$
    select jsonb_build_object(
        'id', m.id, 'ticket_id', m.ticket_id, 'reply_id', m.reply_id,
        'from', m.writer, 'name', m.writer_name,
        'sender', m.sender, 'cc', m.cc, 'subject', m.subject, 'text', m.body,
        'automatic', m.automatic, 'received_at', m.received_at);
$$;

create or replace function staff.get_original(p_session text, p_id bigint)
returns bytea
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_original bytea;
begin
    perform internal.require_staff(p_session);
    select original into v_original from data.received_mail where id = p_id;
    if v_original is null then
        raise sqlstate 'PT404' using message = 'There is no such mail.';
    end if;
    return v_original;
end;
$$;

create or replace function staff.list_set_aside(p_session text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_staff(p_session);
    select jsonb_build_object('mails', array(
        select internal.mail_json(m) || jsonb_build_object('text', left(body, 300))
          from data.received_mail m where ticket_id is null order by received_at desc limit 100));
$$;

-- Opens a ticket from a mail that was set aside. A second call gives the same ticket.
create or replace function staff.ticket_from_mail(p_session text, p_id bigint)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    m data.received_mail;
begin
    perform internal.require_staff(p_session);
    select * into m from data.received_mail where id = p_id for no key update;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such mail.';
    end if;
    return jsonb_build_object('ticket', coalesce(
        m.ticket_id, internal.file_mail(m, jsonb_build_object('new_text', m.body)) ->> 'ticket'));
end;
$$;

create or replace function timer.forget_set_aside()
returns void
language sql
as $$
    delete from data.received_mail where id = any (array(
        select id from data.received_mail
         where ticket_id is null
           and received_at < now() - (select least(retention_days, 30) from data.shop) * interval '1 day'
         limit 100));
$$;
