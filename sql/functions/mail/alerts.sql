-- What staff are told when they are not at the console.

-- Mails the assignee or, if none can be mailed, everyone; but not who is at the console anyway.
create or replace function internal.mail_staff(t data.ticket, p_news text, p_text text)
returns void
language sql
as $$
    select internal.queue_mail(
               m.email, format('%s: %s (%s)', p_news, t.id, t.priority),
               left(p_text, 2000) || E'\n\nAnswer in the console, not by mail:',
               null, '/staff#/inbox/' || t.id)
      from data.staff_member m, data.shop
     where shop.sends_mail and m.is_active and m.email is not null
       and m.id = coalesce((select id from data.staff_member
                             where id = t.assignee_id and is_active and email is not null), m.id)
       and (t.overdue_at is not null or coalesce(m.online_until < now(), true));
$$;
