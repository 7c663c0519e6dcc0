-- The stock ledger, the queue of proposals that feeds it, and purchasing.
-- People are recorded by name: the record outlives their account.

-- What suppliers call a product, learnt from the owner's corrections.
create table data.product_alias (
    alias text primary key, -- as internal.name_key() spells it
    product_id bigint not null references data.product on delete cascade
);
create index on data.product_alias (product_id);

-- Everything that waits for the owner's word. Approval runs internal.apply_KIND(id).
create table data.proposal (
    id bigint generated always as identity primary key,
    kind text not null check (kind ~ '^[a-z_]+$'),
    status text not null default 'pending'
        check (status in ('pending', 'approved', 'rejected', 'withdrawn')),
    -- Raised by each edit. Approval quotes internal.proposal_revision(), which builds on it.
    revision int not null default 1,
    source text not null, -- how it came: typed, voice, photo, chat and so on
    input text,           -- the command, the transcript or the text of the bill
    detail jsonb not null default '{}',
    trace jsonb not null default '[]',
    proposed_by text not null,
    created_at timestamptz not null default now(),
    decided_by text,
    decided_at timestamptz,
    note text, -- the owner's reason
    check ((status in ('approved', 'rejected')) = (decided_by is not null))
);
create index on data.proposal (id) where status = 'pending';
create index on data.proposal (md5(input)) where kind = 'bill';
create index on data.proposal (upper(detail ->> 'number')) where kind = 'bill';
create index on data.proposal ((detail ->> 'date')) where kind = 'bill';

create table data.proposal_line (
    proposal_id bigint not null references data.proposal on delete cascade,
    line_no int not null,
    product_id bigint references data.product on delete set null,
    new_product text check (length(new_product) between 1 and 200), -- to create on approval
    op text not null check (op in ('add', 'remove', 'set')),
    quantity numeric check (quantity between 0 and 1e9), -- null if the bill does not say
    cause text not null check (cause in ('received', 'returned', 'sold', 'lost', 'adjusted')),
    unit_cost numeric check (unit_cost between 0 and 1e12),
    amount numeric check (amount between -1e15 and 1e15),
    raw text,         -- the words that the row was read from
    description text, -- the part of them that names the product
    confidence numeric check (confidence between 0 and 1),
    is_corrected boolean not null default false, -- a person chose the product
    reason text,      -- why a reorder draft asks for it
    seen_stock numeric,
    seen_movements bigint, -- for a `set`: how long the product's ledger was
    primary key (proposal_id, line_no)
);
create index on data.proposal_line (product_id);

-- The photo or PDF that a bill was read from.
create table data.proposal_file (
    proposal_id bigint primary key references data.proposal on delete cascade,
    content_type text not null,
    content bytea not null
);
alter table data.proposal_file alter content set storage external;

-- Append-only. sql/functions/ledger.sql holds its guards.
create table data.stock_movement (
    id bigint generated always as identity primary key,
    product_id bigint not null references data.product on delete cascade,
    quantity numeric not null check (quantity between -1e12 and 1e12),
    cause text not null default 'adjusted'
        check (cause in ('received', 'returned', 'sold', 'lost', 'adjusted')),
    source text not null check (source <> ''),
    approved_by text not null check (approved_by <> ''),
    proposal_id bigint references data.proposal,
    line_no int,
    reverses_id bigint references data.stock_movement on delete cascade,
    created_at timestamptz not null default now()
);
create index on data.stock_movement (product_id, id);
create unique index on data.stock_movement (proposal_id, line_no) where proposal_id is not null;
create unique index on data.stock_movement (reverses_id) where reverses_id is not null;
create index on data.stock_movement (created_at) where cause = 'sold';

create table data.purchase_order (
    id bigint generated always as identity (start with 1001) primary key,
    proposal_id bigint not null references data.proposal,
    supplier_id bigint references data.supplier on delete set null,
    expected_on date,
    created_at timestamptz not null default now(),
    mailed_at timestamptz,
    closed_at timestamptz -- the owner expects no more of it
);

create table data.purchase_line (
    purchase_order_id bigint not null references data.purchase_order,
    product_id bigint not null references data.product on delete cascade,
    quantity numeric not null check (quantity > 0),
    unit_cost numeric,
    -- The sum of its receipts that have not been reversed.
    received numeric not null default 0,
    primary key (purchase_order_id, product_id),
    check (received between 0 and quantity)
);
create index on data.purchase_line (product_id) where received < quantity;

-- The part of a movement that filled an order, so that reversing it reopens the order.
create table data.purchase_receipt (
    movement_id bigint references data.stock_movement on delete cascade,
    purchase_order_id bigint references data.purchase_order,
    quantity numeric not null check (quantity > 0),
    primary key (movement_id, purchase_order_id)
);

-- A customer asked after a product while it was out.
create table data.missed_sale (
    product_id bigint references data.product on delete cascade,
    conversation_id bigint references data.conversation on delete cascade,
    asked_at timestamptz not null default now(),
    primary key (product_id, conversation_id)
);
create index on data.missed_sale (conversation_id);

-- A customer wants one mail when a product is back. Sending it deletes the row.
create table data.stock_alert (
    product_id bigint references data.product on delete cascade,
    conversation_id bigint references data.conversation on delete cascade,
    email text not null check (email = lower(email)),
    created_at timestamptz not null default now(),
    primary key (product_id, conversation_id)
);
create index on data.stock_alert (conversation_id);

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
