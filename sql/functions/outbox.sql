-- The outbox: queueing, and the sender's side of it.

-- Queues one signed webhook for each endpoint that listens to the event's topic.
create or replace function internal.enqueue(p_event text, p_payload jsonb)
returns void
language sql
as $$
    insert into data.outbox (kind, subject, body, endpoint_id)
    select 'webhook', p_event,
           jsonb_build_object('event', p_event, 'created_at', now(), 'data', p_payload), id
      from data.webhook_endpoint
     where split_part(p_event, '.', 1) = any (topics);
$$;

-- Queues plain-text mail. With a ticket it joins that ticket's thread.
create or replace function internal.queue_mail(
    p_to text, p_subject text, p_body text, p_ticket text default null, p_link text default null)
returns void
language sql
as $$
    insert into data.outbox (kind, recipient, subject, body, ticket_id, link)
    values ('mail', p_to, regexp_replace(p_subject, '[[:cntrl:][:space:]]+', ' ', 'g'), p_body,
            p_ticket, p_link);
$$;
