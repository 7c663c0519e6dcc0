-- The shop's mailbox: originals, the connection, alerts, and the agent's drafts.

-- A mail with no ticket was set aside as automatic. Version 0.1.0 stored only a mail's id.
alter table data.received_mail
    alter ticket_id drop not null,
    add id bigint generated always as identity unique,
    add reply_id bigint references data.ticket_reply on delete cascade, -- null if it opened the ticket
    add writer text, -- whom a reply should go to: the Reply-To, or else the sender
    add writer_name text,
    add sender text,
    add cc text[] not null default '{}',
    add is_direct boolean not null default false, -- the writer sent it by hand
    add automatic text, -- why it was set aside
    add subject text,
    add body text, -- with what it quotes
    add original bytea,
    add received_at timestamptz;
create index on data.received_mail (reply_id) where reply_id is not null;
create index on data.received_mail (received_at) where ticket_id is null;

-- Who else gets the staff's replies.
alter table data.mail_thread add cc text[] not null default '{}';

-- A file in a colleague's reply box. It becomes an attachment when the reply is sent.
create table data.reply_file (
    id bigint generated always as identity primary key,
    ticket_id text collate "C" not null references data.ticket on delete cascade,
    staff_id bigint not null references data.staff_member,
    file_name text not null,
    content_type text not null,
    content bytea not null,
    created_at timestamptz not null default now()
);
create index on data.reply_file (ticket_id);

alter table data.attachment add reply_id bigint references data.ticket_reply on delete cascade;
create index on data.attachment (reply_id) where reply_id is not null;

alter table data.outbox
    add reply_id bigint references data.ticket_reply on delete cascade, -- whose files it carries
    add purchase_id bigint references data.purchase_order on delete set null,
    add account_revision int, -- mailbox.revision when it was last claimed
    -- The text is erased as soon as it is sent. Other mail is kept for a week, in case it bounces.
    add is_fleeting boolean not null default false;
create unique index on data.outbox (key);
create index on data.outbox (reply_id) where reply_id is not null;
create index on data.outbox (purchase_id) where purchase_id is not null;
create index on data.outbox (ended_at) where status = 'sent' and body <> '';

-- The mail account. IMAP_URL and SMTP_URL, where set, take the place of what the console stores.
create table data.mailbox (
    only_row boolean primary key default true check (only_row),
    revision int not null default 0, -- raised each time the owner changes the account
    address text,
    imap_url text, -- neither URL holds the login
    smtp_url text,
    login text,
    password text,
    -- For Microsoft 365, in place of a password.
    oauth_tenant text,
    oauth_client text,
    device_code text, -- while the owner is signing in
    refresh_token text,
    access_token text,
    access_until timestamptz,

    -- How far the folder has been read. `folder_key` names it, so that another one starts afresh.
    folder_key text,
    started_at timestamptz,
    uid_validity bigint,
    next_uid bigint,
    -- After the server has renumbered the folder: mail below this UID counts only from that time.
    rescan_below bigint,
    rescan_since timestamptz,
    tries int not null default 0, -- attempts to read the mail at next_uid
    due_at timestamptz not null default now(),
    checked_at timestamptz, -- when it was last read to the end
    failing_since timestamptz,
    read_error text,

    -- The server refuses the account, so mail waits, and one at a time tries again.
    paused_until timestamptz,
    send_error text,

    answered_reasons text[] not null default '{}' -- mail with these reasons is answered without staff
);
insert into data.mailbox default values;

-- With no format, it is chosen by the URL.
alter table data.webhook_endpoint
    add format text check (format in ('shopdesk', 'slack', 'discord', 'ntfy')),
    drop constraint webhook_endpoint_topics_check,
    add check (topics <@ '{ticket,escalation,stock,request,alert}' and topics <> '{}');

-- How a colleague wants a kind of alert, in place of its default.
create table data.alert_choice (
    staff_id bigint references data.staff_member,
    kind text,
    pace text not null check (pace in ('at_once', 'digest', 'never')),
    primary key (staff_id, kind)
);

-- A problem that staff have been alerted to, and that is not over yet.
create table data.standing_alert (
    key text primary key,
    kind text not null,
    title text not null,
    detail text,
    link text,
    raised_at timestamptz not null default now()
);

-- What waits for a colleague's next digest. It holds no customer's words.
create table data.digest_line (
    id bigint generated always as identity primary key,
    staff_id bigint not null references data.staff_member,
    title text not null,
    ticket_id text collate "C" references data.ticket on delete cascade,
    alert_key text references data.standing_alert on delete cascade,
    created_at timestamptz not null default now()
);
create index on data.digest_line (ticket_id);

alter table data.ticket add reason text; -- one of internal.ticket_reasons(), once the agent has read it

-- The agent's work on a ticket: waiting to be done, or done.
create table data.draft (
    ticket_id text collate "C" primary key references data.ticket on delete cascade,
    mail_id bigint references data.received_mail (id) on delete cascade, -- null: only set the reason
    due_at timestamptz default now(), -- null when done
    tries int not null default 0,
    claim uuid unique, -- also the session id of the temporary conversation in which the agent writes
    is_renewal boolean not null default false, -- it replaces a draft that was out of date
    body text,
    sources jsonb,
    basis text, -- internal.draft_basis() when it was written
    written_at timestamptz
);
create index on data.draft (due_at) where due_at is not null;
create index on data.draft (mail_id) where mail_id is not null;

-- For the inbox's search.
create index on data.ticket_words (created_at, ticket_id);
create index on data.ticket (priority);
