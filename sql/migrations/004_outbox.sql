-- What must leave the building: mail and webhooks, queued in the transaction that causes them.

create table data.webhook_endpoint (
    id bigint generated always as identity primary key,
    url text not null check (url ~ '^https?://[^[:space:]]+$'),
    secret text not null,
    topics text[] not null check (topics <@ '{ticket,escalation,stock,request}' and topics <> '{}'),
    created_at timestamptz not null default now()
);

create table data.outbox (
    id bigint generated always as identity primary key,
    -- The same on every attempt, so that a receiver can drop a repeat.
    key uuid not null default gen_random_uuid(),
    kind text not null check (kind in ('mail', 'webhook')),
    subject text not null, -- of a webhook, its event
    body text not null,
    recipient text check (recipient ~ '^[^[:space:][:cntrl:]<>,;@]+@[^[:space:][:cntrl:]<>,;@]+$'),
    ticket_id text collate "C" references data.ticket on delete cascade, -- the mail's thread
    link text, -- a path that ends the mail; the sender knows the site's address
    endpoint_id bigint references data.webhook_endpoint on delete cascade,
    status text not null default 'pending' check (status in ('pending', 'sent', 'failed')),
    attempts int not null default 0,
    due_at timestamptz not null default now(),
    claimed_until timestamptz, -- while a jobs process is sending it
    last_error text,
    created_at timestamptz not null default now(),
    ended_at timestamptz, -- of the latest attempt
    check (case kind when 'mail' then recipient is not null else endpoint_id is not null end)
);
create index on data.outbox (coalesce(endpoint_id, 0), due_at) where status = 'pending';
create index on data.outbox (claimed_until) where claimed_until is not null;
create index on data.outbox (ended_at) where status = 'sent';
create index on data.outbox (status) where status <> 'sent';
create index on data.outbox (ticket_id) where ticket_id is not null;
create index on data.outbox (endpoint_id) where endpoint_id is not null;

-- A ticket's mail thread.
create table data.mail_thread (
    ticket_id text collate "C" primary key references data.ticket on delete cascade,
    link_key uuid not null unique default gen_random_uuid(),  -- opens the chat
    reply_key uuid not null unique default gen_random_uuid(), -- stands in each Message-ID
    subject text not null,
    last_received text -- the Message-ID to answer
);

-- Mail that has come in, so that a second delivery of it does nothing.
create table data.received_mail (
    message_id text primary key,
    ticket_id text collate "C" not null references data.ticket on delete cascade
);
create index on data.received_mail (ticket_id);
