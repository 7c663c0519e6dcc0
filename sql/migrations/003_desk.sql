-- The desk: who works there and when, and the tickets and hand-offs they answer.

-- A person or, with `is_program`, the holder of an API token. Never deleted: history names them.
create table data.staff_member (
    id bigint generated always as identity primary key,
    name text not null check (length(name) between 1 and 80),
    email text unique check (email = lower(email)),
    role text not null check (role in ('owner', 'staff')),
    is_program boolean not null default false,
    is_active boolean not null default true,
    online_until timestamptz,
    created_at timestamptz not null default now()
);

create table data.staff_password (
    staff_id bigint primary key references data.staff_member,
    hash text not null check (hash like '$argon2id$%')
);

-- Cookies, API tokens and one-time links, each known only by its SHA-256.
create table data.credential (
    hash text primary key,
    staff_id bigint not null references data.staff_member,
    kind text not null check (kind in ('cookie', 'token', 'link')),
    -- A cookie that came from a link may choose a password without knowing the old one.
    resets_password_until timestamptz,
    created_at timestamptz not null default now(),
    used_at timestamptz,
    expires_at timestamptz not null
);
create index on data.credential (staff_id);

create table data.audit_entry (
    id bigint generated always as identity primary key,
    staff_id bigint references data.staff_member, -- null for the command line and for strangers
    action text not null,
    detail jsonb not null default '{}',
    created_at timestamptz not null default now()
);

-- In the shop's time zone. With no rows the shop is always open.
create table data.opening_hours (
    weekday int check (weekday between 1 and 7), -- Monday is 1
    opens time,
    closes time not null, -- on the next day, unless it is later than `opens`
    primary key (weekday, opens)
);

create table data.closed_day (
    day date primary key,
    reason text
);

-- Triggers fill in id, live_conversation_id and due_at, and keep resolved_at and updated_at.
create table data.ticket (
    id text collate "C" primary key,
    conversation_id bigint not null references data.conversation on delete cascade,
    -- Where the customer is now: that conversation, or its latest successor.
    live_conversation_id bigint not null references data.conversation on delete cascade,
    turn_id bigint unique,
    issue text not null check (issue <> ''),
    priority text not null default 'medium'
        check (priority in ('low', 'medium', 'high', 'urgent')),
    -- `open` waits for staff, `pending` for the customer.
    status text not null default 'open'
        check (status in ('open', 'pending', 'resolved', 'closed')),
    channel text not null default 'chat' check (channel in ('chat', 'mail')),
    email text check (email = lower(email)),
    -- What the customer mentioned. It does not prove that the order is theirs.
    order_id bigint references data.customer_order on delete set null,
    product_id bigint references data.product on delete set null,
    assignee_id bigint references data.staff_member,
    tags text[] not null default '{}',
    rating int check (rating between 1 and 5),
    rating_comment text,
    rated_at timestamptz,
    created_at timestamptz not null default now(),
    updated_at timestamptz not null default now(),
    due_at timestamptz not null, -- for the first response
    overdue_at timestamptz,      -- when it was found to be late; set once
    first_response_at timestamptz,
    resolved_at timestamptz
);
create index on data.ticket (conversation_id);
create index on data.ticket (live_conversation_id);
create index on data.ticket (created_at, id);
create index on data.ticket (status, created_at, id);
create index on data.ticket (assignee_id, status, created_at, id);
create index on data.ticket (status, due_at, id);
create index on data.ticket (email) where email is not null;
create index on data.ticket (order_id) where order_id is not null;
create index on data.ticket (product_id) where product_id is not null;
create index on data.ticket using gin (tags);
create index ticket_unanswered on data.ticket (due_at)
    where status = 'open' and first_response_at is null;
create index ticket_not_yet_late on data.ticket (due_at)
    where status = 'open' and first_response_at is null and overdue_at is null;

create table data.ticket_reply (
    id bigint generated always as identity primary key,
    ticket_id text collate "C" not null references data.ticket on delete cascade,
    kind text not null check (kind in ('staff', 'customer', 'note')),
    staff_id bigint references data.staff_member,
    author text,
    body text not null check (body <> ''),
    message_id bigint, -- its copy in the live conversation; a note has none
    created_at timestamptz not null default now()
);
create index on data.ticket_reply (ticket_id, id);
create index on data.ticket_reply (id) where kind = 'customer';

-- Everything that a search finds a ticket by. Indexing this, and not data.message, keeps the cost
-- of search away from the many chats that never need a person.
create table data.ticket_words (
    ticket_id text collate "C" primary key references data.ticket on delete cascade,
    created_at timestamptz not null, -- the ticket's
    words tsvector not null
);
create index on data.ticket_words using gin (words) with (gin_pending_list_limit = 256);

create unlogged table data.ticket_typist (
    staff_id bigint primary key,
    ticket_id text not null,
    typing_until timestamptz not null
);

create table data.saved_reply (
    id bigint generated always as identity primary key,
    title text not null check (title <> ''),
    body text not null check (body <> '')
);

create table data.escalation (
    id text collate "C" primary key,
    conversation_id bigint not null references data.conversation on delete cascade,
    reason text not null,
    -- `released`: handed back to the agent. `ticketed`: nobody came. `left`: the customer did.
    status text not null default 'waiting'
        check (status in ('waiting', 'claimed', 'released', 'ticketed', 'left')),
    ticket_id text collate "C" references data.ticket on delete set null,
    claimed_by bigint references data.staff_member,
    created_at timestamptz not null default now(),
    -- When it last joined the queue, and in which place; null if nobody was online.
    queued_at timestamptz,
    queued_position int,
    claimed_at timestamptz,
    attended_at timestamptz, -- the claimant's latest sign of life
    ended_at timestamptz
);
create unique index escalation_one_open on data.escalation (conversation_id)
    where status in ('waiting', 'claimed');
create index on data.escalation (conversation_id);
create index on data.escalation (created_at);
create index on data.escalation (claimed_at) where claimed_at is not null;
create index on data.escalation (ticket_id) where ticket_id is not null;

create table data.attachment (
    id bigint generated always as identity primary key,
    conversation_id bigint not null references data.conversation on delete cascade,
    message_id bigint not null, -- the message that announces it
    file_name text not null,
    content_type text not null,
    content bytea not null,
    created_at timestamptz not null default now()
);
alter table data.attachment alter content set storage external; -- photos do not compress
create index on data.attachment (conversation_id);

create table data.answer_rating (
    message_id bigint primary key references data.message on delete cascade,
    conversation_id bigint not null references data.conversation on delete cascade,
    helpful boolean not null,
    comment text,
    created_at timestamptz not null default now()
);
create index on data.answer_rating (conversation_id);
