-- Tickets and escalations, one row each.

create or replace view report.tickets as
select t.id, t.issue, t.priority, t.status, t.created_at, t.due_at, t.first_response_at,
       t.resolved_at, t.channel, t.email, m.name as assignee, t.tags, o.number as order_id,
       p.sku as product_sku, p.name as product,
       coalesce(t.first_response_at, t.resolved_at, now()) > t.due_at as sla_breached,
       t.first_response_at - t.created_at as first_response_time,
       t.resolved_at - t.created_at as resolution_time,
       t.rating, t.rating_comment, t.conversation_id
  from data.ticket t
  left join data.staff_member m on m.id = t.assignee_id
  left join data.customer_order o on o.id = t.order_id
  left join data.product p on p.id = t.product_id;

comment on view report.tickets is 'One row per ticket.';
comment on column report.tickets.status is
    'open (waits for staff), pending (waits for the customer), resolved or closed.';
comment on column report.tickets.due_at is
    'When the first response is due: 72, 24, 8 or 2 opening hours after created_at, by priority.';
comment on column report.tickets.order_id is 'The order that the customer mentioned, if any.';
comment on column report.tickets.sla_breached is
    'Neither answered nor resolved by due_at.';
comment on column report.tickets.first_response_time is 'By the clock, closed hours included.';
comment on column report.tickets.resolution_time is 'By the clock, closed hours included.';
comment on column report.tickets.rating is 'The customer''s, from 1 to 5.';

create or replace view report.escalations as
select e.id, e.reason, e.status, e.created_at, e.claimed_at, e.ended_at, m.name as claimed_by,
       e.claimed_at - e.queued_at as wait_time, e.ticket_id, e.conversation_id
  from data.escalation e
  left join data.staff_member m on m.id = e.claimed_by;

comment on view report.escalations is 'One row per request for a person.';
comment on column report.escalations.status is
    'waiting, claimed, released (handed back), ticketed (nobody came) or left (the customer did).';
comment on column report.escalations.wait_time is 'Time in the queue until it was claimed.';
