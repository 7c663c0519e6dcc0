-- Putting mail and webhooks in the outbox.

-- Queues plain-text mail. With a ticket it joins that ticket's thread, and with a reply it carries
-- that reply's files. A fleeting mail, such as a code, is not kept once it is sent.
create or replace function internal.queue_mail(
    p_to text, p_subject text, p_body text, p_ticket text default null, p_link text default null,
    p_reply bigint default null, p_purchase bigint default null, p_is_fleeting boolean default false)
returns void
language sql
as $$
    insert into data.outbox
        (kind, recipient, subject, body, ticket_id, link, reply_id, purchase_id, is_fleeting)
    values ('mail', p_to, regexp_replace(p_subject, '[[:cntrl:][:space:]]+', ' ', 'g'), p_body,
            p_ticket, p_link, p_reply, p_purchase, p_is_fleeting);
$$;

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
