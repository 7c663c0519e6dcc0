-- Why customers get in touch, and how many need nobody.

create or replace view report.contacts as
select (c.created_at at time zone (select time_zone from data.shop))::date as day, c.created_at,
       c.id as conversation_id, t.id as ticket_id, coalesce(t.channel, 'chat') as channel,
       coalesce(t.reason, case
           when r.change is not null then r.change
           when c.tool_usage ?| '{check_order_status,request_order_change}' then 'order_status'
           when c.tool_usage ?| '{get_product_info,notify_when_in_stock}' then 'product_question'
           when c.tool_usage ? 'search_faq' then 'policy_question'
           else 'other' end) as reason,
       case when t.channel = 'mail' and t.status <> 'open' and t.first_response_at is not null
                 and not exists (select from data.ticket_reply
                                  where ticket_id = t.id and kind = 'staff' and staff_id is not null)
                then case when t.rating >= 4 then 'confirmed' else 'abandoned' end
            when t.id is not null or e.conversation_id is not null or r.was_filed then 'staff'
            when c.solved_at is not null then 'confirmed'
            when c.active_at > now() - interval '30 minutes' then 'active'
            else 'abandoned' end as outcome
  from data.conversation c
  left join data.ticket t
    on t.conversation_id = c.id
   and not exists (select from data.ticket
                    where conversation_id = c.id and (created_at, id) < (t.created_at, t.id))
  left join (select distinct conversation_id from data.escalation) e on e.conversation_id = c.id
  left join (select conversation_id, bool_or(proposal_id is not null) as was_filed,
                    min(case change when 'cancel' then 'cancellation'
                                    when 'address' then 'address_change' else change end) as change
               from data.order_request group by conversation_id) r on r.conversation_id = c.id
 where (c.turn_count > 0 or e.conversation_id is not null or t.channel <> 'staff')
   and not exists (select from data.ticket_visit where conversation_id = c.id);

comment on view report.contacts is 'One row per chat or mail with which a customer got in touch.';
comment on column report.contacts.day is 'When it began.';
comment on column report.contacts.ticket_id is 'Its first ticket, if it has one.';
comment on column report.contacts.channel is 'chat or mail.';
comment on column report.contacts.reason is
    'That of its ticket or, with none, what the assistant looked up or was asked to change.';
comment on column report.contacts.outcome is
    'staff (a ticket, a live chat or an approval), confirmed (no staff, and the customer said that it '
    'was solved), abandoned (no staff, and they went without saying) or active (in the last 30 minutes).';

create or replace view report.contact_reasons as
select day, reason, count(*) as contacts, count(*) filter (where channel = 'mail') as by_mail,
       count(*) filter (where outcome = 'confirmed') as confirmed,
       count(*) filter (where outcome = 'abandoned') as abandoned,
       count(*) filter (where outcome = 'staff') as needed_staff
  from report.contacts
 group by day, reason;

comment on view report.contact_reasons is 'One row per day and reason for getting in touch.';
comment on column report.contact_reasons.contacts is 'Chats and mails begun that day.';
comment on column report.contact_reasons.by_mail is 'Those of them that were mails.';
comment on column report.contact_reasons.needed_staff is 'Led to a ticket, a live chat or an approval.';
comment on column report.contact_reasons.confirmed is 'Solved without staff, by the customer''s word.';
comment on column report.contact_reasons.abandoned is
    'No staff were needed, but nobody knows whether the customer was helped.';

create or replace view report.resolved_without_staff as
select day, ended, confirmed, abandoned, needed_staff,
       round(confirmed::numeric / nullif(ended, 0), 3) as confirmed_share,
       round(abandoned::numeric / nullif(ended, 0), 3) as abandoned_share
  from (select day, sum(confirmed + abandoned + needed_staff)::bigint as ended,
               sum(confirmed)::bigint as confirmed, sum(abandoned)::bigint as abandoned,
               sum(needed_staff)::bigint as needed_staff
          from report.contact_reasons group by day) days
 order by day;

comment on view report.resolved_without_staff is
    'One row per day: the share of contacts that needed no staff, confirmed and abandoned apart.';
comment on column report.resolved_without_staff.ended is 'Contacts begun that day and no longer active.';
comment on column report.resolved_without_staff.confirmed_share is 'From 0 to 1.';
comment on column report.resolved_without_staff.abandoned_share is
    'From 0 to 1. It counts customers who gave up as well as those who were helped.';
comment on column report.resolved_without_staff.confirmed is 'As in contact_reasons, for all reasons.';
comment on column report.resolved_without_staff.abandoned is 'As in contact_reasons, for all reasons.';
comment on column report.resolved_without_staff.needed_staff is
    'As in contact_reasons, for all reasons.';
