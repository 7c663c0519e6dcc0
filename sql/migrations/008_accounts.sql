-- Who a customer is, what they ask to have done, and when they are forgotten.

alter table data.shop
    -- Signs the identities that the shop's own login vouches for.
    add identity_secret text not null
        default replace(gen_random_uuid()::text || gen_random_uuid(), '-', ''),
    -- How long a quiet conversation keeps its words; null for ever.
    add retention_days int check (retention_days between 1 and 3650);

alter table data.conversation
    add signed_email text, -- whom the shop's login last vouched for
    add erased_at timestamptz;
create index on data.conversation (created_at) where erased_at is null;

-- A mailed code that a conversation waits for. An unknown order gets a row too, with no code, so
-- that nothing a stranger sees depends on whether the order exists.
create table data.challenge (
    conversation_id bigint not null references data.conversation on delete cascade,
    typed text not null, -- the order number as it was asked for
    email text,
    code text,
    wish jsonb, -- the change to take up once the code is right
    tries int not null default 0,
    created_at timestamptz not null default now()
);
create index on data.challenge (conversation_id);

-- A change that a customer asked for. It is a draft until they confirm it and it gets a proposal.
create table data.order_request (
    id bigint generated always as identity primary key,
    turn_id bigint not null unique references data.turn on delete cascade,
    conversation_id bigint not null references data.conversation on delete cascade,
    order_id bigint not null references data.customer_order on delete cascade,
    change text not null check (change in ('cancel', 'address', 'return')),
    words text not null, -- the customer's own
    address text check ((address is not null) = (change = 'address')),
    proposal_id bigint unique references data.proposal on delete cascade
);
create index on data.order_request (conversation_id);
create index on data.order_request (order_id);
