-- The mail side of a ticket as staff see it, and what goes out with their replies.

-- Merged into staff.get_ticket. `undelivered` is every mail in trouble, whatever came after it.
create or replace function internal.ticket_mail(t data.ticket, p_staff bigint)
returns jsonb
language sql
as $$
    with undelivered as (
        select id, recipient as to, status, last_error, created_at, body <> '' as can_resend
          from data.outbox where ticket_id = t.id and last_error is not null)
    select internal.ticket_triage(t) || jsonb_build_object(
        'sends_mail', (select sends_mail from data.shop),
        'cc', coalesce((select cc from data.mail_thread where ticket_id = t.id), '{}'),
        'mails', array(select internal.mail_json(m) from data.received_mail m
                        where ticket_id = any (t.id::text || array(
                                  select id from data.ticket where merged_into = t.id))
                          and received_at is not null
                        order by id desc limit 50),
        'undelivered', array(select to_jsonb(u) from undelivered u order by id),
        'mail_error', (select last_error from undelivered order by id desc limit 1),
        'reply_files', array(
            select jsonb_build_object('id', id, 'name', file_name, 'size', length(content))
              from data.reply_file where ticket_id = t.id and staff_id = p_staff order by id));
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

-- A reply takes along the files that its writer has put in the box.
create or replace function internal.send_reply_files()
returns trigger
language plpgsql
as $$
begin
    perform internal.attach_to_ticket(internal.lock_ticket(new.ticket_id), 'staff', new.author,
                                      file_name, content_type, content, new.id)
       from (select * from data.reply_file
              where ticket_id = new.ticket_id and staff_id = new.staff_id order by id) f;
    delete from data.reply_file where ticket_id = new.ticket_id and staff_id = new.staff_id;
    return null;
end;
$$;

create or replace trigger send_files after insert on data.ticket_reply
    for each row when (new.kind = 'staff') execute function internal.send_reply_files();

create or replace function timer.forget_reply_files()
returns void
language sql
as $$
    delete from data.reply_file where created_at < now() - interval '7 days';
$$;

create or replace function jobs.get_reply_file(p_id bigint)
returns bytea
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select content from data.attachment where id = p_id and reply_id is not null;
$$;

create or replace function staff.attachment_name(p_session text, p_id bigint)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_staff(p_session);
    select jsonb_build_object('name', file_name) from data.attachment where id = p_id;
$$;

create or replace function customer.attachment_name(p_session uuid, p_id bigint)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select jsonb_build_object('name', file_name) from data.attachment
     where id = p_id and customer.get_attachment(p_session, p_id) is not null;
$$;
