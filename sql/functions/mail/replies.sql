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
