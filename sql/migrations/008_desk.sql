-- Mailed links, merging, snoozing, answers to resolved tickets, and erased customers.

alter table data.ticket
    drop constraint ticket_channel_check,
    add constraint ticket_channel_check check (channel in ('chat', 'mail', 'staff')),
    -- The ticket that this one was merged into. Only a closed ticket has one.
    add column merged_into text collate "C" references data.ticket on delete set null,
    add column snoozed_until timestamptz;
create index on data.ticket (merged_into) where merged_into is not null;
create index on data.ticket (snoozed_until) where snoozed_until is not null;

-- A pending ticket can now be overdue too.
drop index data.ticket_unanswered, data.ticket_not_yet_late;
create index ticket_unanswered on data.ticket (due_at)
    where resolved_at is null and first_response_at is null;
create index ticket_not_yet_late on data.ticket (due_at)
    where resolved_at is null and first_response_at is null and overdue_at is null;

-- Set on a message that belongs to one ticket only, and not to the chat's other tickets.
alter table data.message add column ticket_id text collate "C";
update data.message m set ticket_id = t.id
  from data.ticket t join data.ticket_reply r on r.ticket_id = t.id
 where m.conversation_id in (t.conversation_id, t.live_conversation_id) and m.turn_id is null
   and (m.id = r.message_id or (m.created_at, m.content) = (r.created_at, r.body));

-- A conversation that a mailed link opened. It starts with the ticket's thread, and no proven address.
create table data.ticket_visit (
    conversation_id bigint primary key references data.conversation on delete cascade,
    ticket_id text collate "C" not null references data.ticket on delete cascade,
    -- It no longer shows the ticket. What was written there is still part of the thread.
    has_ended boolean not null default false
);
create index on data.ticket_visit (ticket_id);

-- The latest staff message, resolution or decision in a chat, which the customer may yet answer.
create table data.staff_word (
    conversation_id bigint primary key references data.conversation on delete cascade,
    ticket_id text collate "C" references data.ticket on delete cascade, -- null for a decision
    message_id bigint, -- null if the ticket was resolved without a message
    said_at timestamptz not null default now(),
    has_moved_on boolean not null default false, -- the customer has since raised another matter
    heard_id bigint -- the customer's message, until it is known whether it is an answer
);
create index on data.staff_word (ticket_id);
create index on data.staff_word (said_at);
create index on data.staff_word (heard_id) where heard_id is not null;
insert into data.staff_word (conversation_id, ticket_id, message_id, said_at)
select c.id, m.ticket_id, m.id, m.created_at
  from data.conversation c,
       lateral (select * from data.message where conversation_id = c.id order by id desc limit 1) m
 where c.active_at > now() - interval '30 days' and not c.handed_off and m.role = 'staff';

-- The conversation's messages up to this one need no answer from a person.
alter table data.escalation add column settled_id bigint not null default 0;

-- All of one customer that an export or an erasure covers.
create type data.person as (
    email text,
    conversations bigint[],
    tickets text[],
    turns bigint[],
    orders bigint[],
    pattern text
);

-- Whoever was erased, by a keyed hash of their address.
create table data.erased_address (
    hash bytea primary key,
    erased_at timestamptz not null default now(),
    -- The chats and orders that may be theirs and were kept. They could not be found again.
    doubts text[] not null default '{}'
);
alter table data.shop add column erasure_key bytea not null
    default uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid());
alter table data.customer_order add column is_erased boolean not null default false;
create index on data.customer_order (id) where is_erased;
