-- The connection to WooCommerce or Shopify: what was read from it, and what is to be sent.

create table data.platform (
    only_row boolean primary key default true check (only_row),
    name text not null check (name in ('shopify', 'woocommerce')),
    url text not null check (url ~ '^https?://[^[:space:]?#@]+$'),
    keys jsonb not null, -- {key, secret, token}
    pass jsonb, -- the access token that was last obtained with the keys
    facts jsonb, -- what the connector's inspection found; null until it has run
    writes_orders boolean not null default false,
    writes_stock boolean not null default false,
    connected_at timestamptz not null default now(),
    inspected_at timestamptz,
    subscribed_at timestamptz,
    subscribed_site text, -- PUBLIC_URL at the time
    webhook_trouble text,
    pull_due_at timestamptz not null default now(),
    is_pulling boolean not null default false, -- stays set if the process is killed
    pulled_at timestamptz, -- the last pull that ended well
    failing_since timestamptz,
    failure text
);

-- How far each kind of thing has been read.
create table data.platform_cursor (
    resource text primary key check (resource in ('orders', 'products', 'pages')),
    since bigint,   -- all that changed up to this second, by the platform's clock, is stored
    reading jsonb,  -- a listing that is under way: {until, position}
    total bigint,   -- how many the platform has
    -- A difference between that total and our count, for which a search found no cause.
    gap bigint not null default 0,
    is_loaded boolean not null default false
);

-- Everything that the platform lists, drafts too, so that a deletion shows in the count.
create table data.platform_record (
    resource text references data.platform_cursor on delete cascade,
    id bigint,
    refusal text, -- why it could not be stored
    primary key (resource, id)
);
create index on data.platform_record (resource) where refusal is not null;

-- Records to read again, because a webhook named them or a task touched them.
create table data.platform_wish (
    serial bigint generated always as identity primary key,
    resource text not null references data.platform_cursor on delete cascade,
    id bigint not null,
    attempts int not null default 0,
    due_at timestamptz not null default now()
);

-- A webhook to a shop that has no connection, kept only until it has been applied.
create table data.platform_delivery (
    id bigint generated always as identity primary key,
    platform text not null,
    resource text not null,
    is_deletion boolean not null,
    record jsonb not null,
    due_at timestamptz not null default now() + interval '1 second'
);

create table data.platform_variant (
    product_id bigint primary key references data.product on delete cascade,
    record_id bigint not null,
    changed_at timestamptz,
    -- The platform's record that holds its stock, and the count there. Null if it is not counted.
    holder text,
    count numeric,
    counted_at timestamptz not null default now()
);
create index on data.platform_variant (record_id);
create index on data.platform_variant (holder);

alter table data.customer_order
    add platform_key text, -- such as 'woocommerce:1015'
    add paid numeric,      -- null where the platform does not say
    add refunded numeric not null default 0,
    -- Whether the platform can send money back the way it came.
    add refunds_itself boolean not null default false;
create index on data.customer_order (platform_key) where platform_key is not null;

-- The new address as its approver split it: {address1, address2, city, region, postcode, country}.
alter table data.order_request add address_parts jsonb;

-- An approved change that the platform must still get. The sync sends those that are `sending`.
-- A `todo` is for a person to enter there, and ends when the platform shows the change.
create table data.platform_task (
    id bigint generated always as identity primary key,
    -- The same on every attempt, so that a repeat can be told from a first time.
    key uuid not null default gen_random_uuid(),
    kind text not null check (kind in ('cancel', 'address', 'refund', 'stock')),
    status text not null check (status in ('sending', 'todo', 'done', 'dropped')),
    asked_by text not null,

    order_id bigint references data.customer_order on delete cascade,
    request_id bigint references data.order_request on delete set null,
    amount numeric check (amount > 0),
    refunded_before numeric,
    -- An owner has approved that the platform sends this cancellation's amount back.
    moves_money boolean not null default false,
    address jsonb,
    former text,   -- the order's status or address before the approval
    is_told boolean not null default false, -- the customer has heard of it already
    has_shipped boolean not null default false,

    product_id bigint references data.product on delete cascade,
    holder text,
    quantity numeric,

    round int not null default 1, -- raised by a refusal, after which a retry is a new request
    attempts int not null default 0,
    due_at timestamptz not null default now(),
    queued_at timestamptz not null default now(),
    sent_at timestamptz, -- once set, it may have taken effect, even if no reply came
    reason text,
    created_at timestamptz not null default now(),
    ended_at timestamptz,
    check (case kind when 'stock' then product_id else order_id end is not null)
);
create index on data.platform_task (status, id) where status in ('sending', 'todo');
create index on data.platform_task (holder) where status in ('sending', 'todo');
create index on data.platform_task (order_id) where order_id is not null;
create index on data.platform_task (request_id) where request_id is not null;
create index on data.platform_task (product_id) where product_id is not null;
