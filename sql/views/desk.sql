-- The desk, one row for each thing that happened.
-- People's own queries depend on every view here: add columns at the end, and change none.

comment on schema report is 'Views for people. Every `day` is a date in the shop''s time zone.';

create or replace view report.tickets as
select t.id, t.issue, t.priority, t.status, t.created_at, t.due_at, t.first_response_at,
       t.resolved_at, (t.created_at at time zone (select time_zone from data.shop))::date as day,
       (t.resolved_at at time zone (select time_zone from data.shop))::date as resolved_day,
       t.channel, t.email, m.name as assignee, t.tags, o.number as order_id,
       p.sku as product_sku, p.name as product,
       coalesce(t.first_response_at, t.resolved_at, now()) > t.due_at as sla_breached,
       case when t.channel <> 'staff' or t.first_response_at > t.created_at
            then round(date_part('epoch', t.first_response_at - t.created_at))
       end as first_response_seconds,
       round(date_part('epoch', t.resolved_at - t.created_at)) as resolution_seconds,
       t.rating, t.rating_comment, t.conversation_id, t.merged_into
  from data.ticket t
  left join data.staff_member m on m.id = t.assignee_id
  left join data.customer_order o on o.id = t.order_id
  left join data.product p on p.id = t.product_id;

comment on view report.tickets is 'One row per ticket.';
comment on column report.tickets.priority is 'low, medium, high or urgent.';
comment on column report.tickets.status is
    'open (waits for staff), pending (waits for the customer), resolved or closed.';
comment on column report.tickets.due_at is
    'When the first response is due: 72, 24, 8 or 2 opening hours on, by priority.';
comment on column report.tickets.first_response_at is
    'The first reply by staff. A private note is none.';
comment on column report.tickets.resolved_at is
    'Null until it is resolved or closed, and again if it is reopened.';
comment on column report.tickets.day is 'When it was opened.';
comment on column report.tickets.resolved_day is 'The day of resolved_at.';
comment on column report.tickets.channel is 'chat, mail, or staff if a colleague started it.';
comment on column report.tickets.order_id is 'The order that the customer mentioned, if any.';
comment on column report.tickets.sla_breached is 'Neither answered nor resolved by due_at.';
comment on column report.tickets.first_response_seconds is
    'From opening, by the clock: closed hours count. Null if staff wrote first.';
comment on column report.tickets.resolution_seconds is
    'From opening, by the clock: closed hours count.';
comment on column report.tickets.rating is 'From 1 to 5, by the customer.';
comment on column report.tickets.merged_into is 'The ticket that carries this closed one on.';

create or replace view report.escalations as
select e.id, e.reason, e.status, e.created_at, e.claimed_at, e.ended_at,
       (e.created_at at time zone (select time_zone from data.shop))::date as day,
       m.name as claimed_by,
       round(date_part('epoch', e.claimed_at - coalesce(e.queued_at, e.created_at))) as wait_seconds,
       e.ticket_id, e.conversation_id
  from data.escalation e
  left join data.staff_member m on m.id = e.claimed_by;

comment on view report.escalations is 'One row per request for a person.';
comment on column report.escalations.status is
    'waiting, claimed, released (handed back), ticketed (nobody came) or left.';
comment on column report.escalations.day is 'When the customer asked.';
comment on column report.escalations.wait_seconds is
    'From last joining the queue until a colleague took the chat; null if none did.';
comment on column report.escalations.ticket_id is 'The ticket that it became when nobody came.';

create or replace view report.ratings as
select (r.rated_at at time zone (select time_zone from data.shop))::date as day, r.*
  from (select rated_at, 'ticket' as kind, rating as score, rating >= 4 as is_positive,
               rating_comment as comment, id as ticket_id, conversation_id
          from data.ticket where rating is not null
        union all
        select created_at, 'answer', null, helpful, comment, null, conversation_id
          from data.answer_rating) r;

comment on view report.ratings is 'One row per rating that a customer gave.';
comment on column report.ratings.day is 'When it was given.';
comment on column report.ratings.kind is 'ticket (a resolved one) or answer (by the assistant).';
comment on column report.ratings.score is 'From 1 to 5; null for an answer.';
comment on column report.ratings.is_positive is 'A score of 4 or 5, or a thumb up.';
