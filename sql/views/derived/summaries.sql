-- The sums that a support team asks for most, made from the views before.

create or replace view report.daily_volume as
with chats as (
    select day, count(*) as conversations,
           count(*) filter (where outcome = 'confirmed') as confirmed,
           count(*) filter (where outcome = 'left') as left_unconfirmed
      from report.conversations group by day
), opened as (
    select day, count(*) as tickets_opened, count(*) filter (where sla_breached) as sla_breaches
      from report.tickets group by day
), resolved as (
    select resolved_day as day, count(*) as tickets_resolved from report.tickets group by 1
), escalated as (
    select day, count(*) as escalations from report.escalations group by day
), calendar as (
    select generate_series(least((select min(day) from chats), (select min(day) from opened))::timestamp,
                           now() at time zone time_zone, '1 day')::date as day
      from data.shop
)
select day, coalesce(conversations, 0) as conversations, coalesce(confirmed, 0) as confirmed,
       coalesce(left_unconfirmed, 0) as left_unconfirmed, coalesce(escalations, 0) as escalations,
       coalesce(tickets_opened, 0) as tickets_opened,
       coalesce(tickets_resolved, 0) as tickets_resolved, coalesce(sla_breaches, 0) as sla_breaches
  from calendar
  left join chats using (day)
  left join opened using (day)
  left join resolved using (day)
  left join escalated using (day)
 order by day;

comment on view report.daily_volume is 'One row per day since the first, quiet days too.';
comment on column report.daily_volume.conversations is 'Begun that day.';
comment on column report.daily_volume.confirmed is
    'Of those, the ones that the assistant solved alone, by the customer''s word.';
comment on column report.daily_volume.left_unconfirmed is
    'Of those, the ones that the customer left without saying.';
comment on column report.daily_volume.tickets_resolved is
    'Resolved that day, whenever they were opened.';
comment on column report.daily_volume.sla_breaches is 'Of the tickets opened that day.';

create or replace view report.backlog as
select b.age, b.from_days, count(t.id) as tickets,
       count(*) filter (where t.status = 'open') as open,
       count(*) filter (where t.status = 'pending') as pending,
       count(*) filter (where t.first_response_at is null and t.sla_breached) as overdue
  from (values ('under 1 day', 0, 1), ('1 to 3 days', 1, 3), ('3 to 7 days', 3, 7),
               ('7 to 30 days', 7, 30), ('over 30 days', 30, null)) b (age, from_days, to_days)
  left join report.tickets t
    on t.status in ('open', 'pending')
   and int4range(b.from_days, b.to_days) @> greatest(date_part('day', now() - t.created_at)::int, 0)
 group by b.age, b.from_days
 order by b.from_days;

comment on view report.backlog is 'Unresolved tickets now, one row per band of age.';
comment on column report.backlog.from_days is 'Where the band begins; sort by it.';
comment on column report.backlog.open is 'Waiting for staff.';
comment on column report.backlog.pending is 'Waiting for the customer.';
comment on column report.backlog.overdue is 'Unanswered and past their due time.';

create or replace view report.response_times as
select date_trunc('month', day::timestamp)::date as month, coalesce(priority, 'all') as priority,
       count(*) as tickets, count(first_response_at) as answered, count(resolved_at) as resolved,
       count(*) filter (where sla_breached) as sla_breaches,
       percentile_disc(0.5) within group (order by first_response_seconds)
           as first_response_p50_seconds,
       percentile_disc(0.9) within group (order by first_response_seconds)
           as first_response_p90_seconds,
       percentile_disc(0.5) within group (order by resolution_seconds) as resolution_p50_seconds,
       percentile_disc(0.9) within group (order by resolution_seconds) as resolution_p90_seconds
  from report.tickets t
 group by 1, rollup (t.priority)
 order by 1, 2;

comment on view report.response_times is 'Percentiles, one row per month and priority.';
comment on column report.response_times.month is
    'The first day of the month in which the tickets were opened.';
comment on column report.response_times.priority is
    'Also all, since percentiles cannot be added up. Leave it out of sums.';
comment on column report.response_times.first_response_p50_seconds is
    'The median, among the answered.';
comment on column report.response_times.first_response_p90_seconds is
    'Nine in ten of the answered took no longer.';
comment on column report.response_times.resolution_p50_seconds is 'The median, among the resolved.';
comment on column report.response_times.resolution_p90_seconds is
    'Nine in ten of the resolved took no longer.';

create or replace view report.sla_breaches as
select id as ticket_id, day, priority, status, assignee, created_at, due_at, first_response_at,
       round(date_part('epoch', coalesce(first_response_at, resolved_at, now()) - due_at))
           as late_seconds
  from report.tickets
 where sla_breached;

comment on view report.sla_breaches is 'One row per ticket whose first response was or is late.';
comment on column report.sla_breaches.day is 'When the ticket was opened.';
comment on column report.sla_breaches.late_seconds is
    'By the clock. It grows until the ticket is answered or resolved.';

create or replace view report.workload as
select (w.at at time zone (select time_zone from data.shop))::date as day, m.id as staff_id,
       m.name as staff, count(*) filter (where w.kind = 'staff') as replies,
       count(*) filter (where w.kind = 'note') as notes,
       count(*) filter (where w.kind = 'resolved') as tickets_resolved,
       count(*) filter (where w.kind = 'chat') as chats
  from (select created_at, staff_id, kind from data.ticket_reply
        union all
        select resolved_at, assignee_id, 'resolved' from data.ticket where resolved_at is not null
        union all
        select claimed_at, claimed_by, 'chat' from data.escalation where claimed_at is not null
       ) w (at, staff_id, kind)
  join data.staff_member m on m.id = w.staff_id
 group by 1, m.id;

comment on view report.workload is 'One row per day and colleague who worked on it.';
comment on column report.workload.staff_id is 'Tells apart two colleagues of one name.';
comment on column report.workload.replies is 'Sent to customers, on tickets.';
comment on column report.workload.notes is 'Private notes written.';
comment on column report.workload.tickets_resolved is 'Resolved that day and assigned to them.';
comment on column report.workload.chats is 'Live chats taken.';

create or replace view report.product_tickets as
select p.sku, p.name as product, p.category, count(*) as tickets,
       count(*) filter (where t.resolved_at is null) as unresolved,
       round(avg(t.rating), 2) as mean_rating, max(t.created_at) as last_ticket_at
  from data.ticket t join data.product p on p.id = t.product_id
 group by p.id
 order by tickets desc;

comment on view report.product_tickets is 'One row per product that a ticket is about.';
comment on column report.product_tickets.unresolved is 'Open or pending now.';
comment on column report.product_tickets.mean_rating is
    'From 1 to 5. It rates the support, and not the product.';
