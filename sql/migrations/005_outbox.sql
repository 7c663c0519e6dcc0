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
    recipient text,
    ticket_id text collate "C" references data.ticket on delete cascade, -- the mail's thread
    link text, -- the last line of a mail, as "words|path"; the sender knows the site's address
    endpoint_id bigint references data.webhook_endpoint on delete cascade,
    status text not null default 'pending' check (status in ('pending', 'sent', 'failed')),
    attempts int not null default 0,
    due_at timestamptz not null default now(),
    last_error text,
    created_at timestamptz not null default now(),
    ended_at timestamptz,
    check (case kind when 'mail' then recipient is not null else endpoint_id is not null end)
);
create index on data.outbox (kind, due_at) where status = 'pending';
create index on data.outbox (ended_at) where status <> 'pending';
create index on data.outbox (ticket_id) where ticket_id is not null;
create index on data.outbox (endpoint_id) where endpoint_id is not null;

-- A ticket's mail thread. Its key stands in each Message-ID and in the link back to the chat.
create table data.mail_thread (
    ticket_id text collate "C" primary key references data.ticket on delete cascade,
    key uuid not null unique default gen_random_uuid(),
    reply_key uuid not null unique default gen_random_uuid(),
    subject text not null,
    last_received text -- the Message-ID to answer
);

-- Mail that has come in, so that a second delivery of it does nothing.
create table data.received_mail (
    message_id text primary key,
    ticket_id text collate "C" not null references data.ticket on delete cascade
);
create index on data.received_mail (ticket_id);

-- The jobs process says whether it has a mail server. Without one, no ticket mail is queued.
alter table data.shop add sends_mail boolean not null default false;
