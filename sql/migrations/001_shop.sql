-- The shop: its catalogue, its orders and its FAQ.

create schema data;     -- tables; no login but the owner's touches them
create schema internal; -- helpers for the functions below
create schema common;   -- functions for every worker
create schema agent;    -- for the agent pool
create schema customer; -- for the desk pool, on a customer's behalf
create schema staff;    -- for the desk pool, on behalf of a signed-in colleague
create schema jobs;     -- for the jobs process
create schema intake;   -- the steps of an import, inside a transaction that staff or admin opened
create schema timer;    -- functions that the jobs process runs every few seconds
create schema admin;    -- for the command line
create schema report;   -- views for people

create table data.migration (
    name text primary key,
    checksum text not null,
    applied_at timestamptz not null default now()
);

-- As a browser spells it. These go into a header, so nothing else may pass.
create domain data.origin as text
    check (value ~ '^https?://[a-z0-9-]+(\.[a-z0-9-]+)*(:[1-9][0-9]{0,4})?$' and length(value) <= 120);

create table data.shop (
    only_row boolean primary key default true check (only_row),
    name text not null default 'My shop' check (length(name) between 1 and 80),
    colour text not null default '#4f46e5' check (colour ~ '^#[0-9a-f]{6}$'),
    currency text not null default 'USD' check (currency ~ '^[A-Z]{3}$'),
    time_zone text not null default 'UTC',
    return_days int not null default 30 check (return_days between 0 and 3650),
    shows_traces boolean not null default false,
    is_demo boolean not null default false,
    handoff_minutes int not null default 3 check (handoff_minutes between 1 and 60),
    -- The jobs process says whether it has a mail server. Without one, mere notices are not queued.
    sends_mail boolean not null default false,
    reorder_at numeric not null default 10 check (reorder_at between 0 and 1e9),
    -- How many days of sales an order should cover once it has arrived.
    cover_days int not null default 30 check (cover_days between 1 and 365),
    -- Signs the identities that the shop's own login vouches for.
    identity_secret text not null
        default replace(gen_random_uuid()::text || gen_random_uuid(), '-', ''),
    -- How long a quiet conversation keeps its words; null for ever.
    retention_days int check (retention_days between 1 and 3650),
    widget_origins data.origin[] not null default '{}',
    -- Steps of the checklist that the owner did or skipped, where the data cannot tell.
    setup_ticks text[] not null default '{}',
    -- Raised by every change to the FAQ, so that a worker knows when its index is stale.
    faq_version bigint not null default 1,
    schema_version text
);
insert into data.shop default values;

create table data.supplier (
    id bigint generated always as identity primary key,
    name text not null check (length(name) between 1 and 200),
    email text check (email ~ '^[^@[:space:]]+@[^@[:space:]]+$'),
    lead_days int not null default 7 check (lead_days between 0 and 365),
    is_demo boolean not null default false
);
create unique index on data.supplier (lower(name));

-- A name without its case, spaces and punctuation. It is here because an index depends on it.
create function internal.name_key(p_name text) returns text
language sql immutable
return left(lower(translate(p_name, E' \t!"#$%&''()*,-./:;=?@[]_|', '')), 200);

-- One row for each variant that can be bought.
create table data.product (
    id bigint generated always as identity primary key,
    sku text unique check (sku <> ''),
    name text not null check (name <> ''),
    category text,
    specs text,
    description text,
    warranty text,
    price numeric check (price >= 0),
    -- The sum of the product's stock movements; null until stock is first counted.
    stock numeric,
    -- What the shop's platform says of a product whose stock is not counted.
    is_available boolean not null default true,
    is_active boolean not null default true,
    -- The platform's own name for a variant, by which it is known again if it has no SKU.
    source_key text,
    supplier_id bigint references data.supplier on delete set null,
    unit_cost numeric check (unit_cost between 0 and 1e12),
    -- The least to keep on the shelf; null for the shop's default.
    reorder_at numeric check (reorder_at between 0 and 1e9),
    case_size numeric check (case_size > 0 and case_size <= 1e6),
    -- What stock is measured in; null for pieces.
    unit text check (unit in ('kg', 'g', 'lb', 'oz', 'l', 'ml', 'm', 'cm')),
    is_demo boolean not null default false,
    words tsvector generated always as (
        setweight(to_tsvector('english', translate(name, '/-', '  ')), 'A')
        || setweight(to_tsvector('english', translate(coalesce(category, ''), '/->', '   ')), 'B')
        || setweight(to_tsvector('english', translate(coalesce(specs, ''), '/-', '  ')), 'C')
    ) stored
);
create index on data.product using gin (words) with (fastupdate = off) where is_active;
create index on data.product (upper(sku));
create index on data.product (lower(name));
create index on data.product (source_key) where source_key is not null;
create index on data.product (internal.name_key(name));

-- The stem of each word in the catalogue, filed under itself, under the word, and under each
-- spelling of the word with one letter left out. Two words that share one are a typo apart.
create table data.product_spelling (
    spelling text collate "C",
    stem text collate "C",
    primary key (spelling, stem)
);

create table data.customer_order (
    id bigint generated always as identity primary key,
    number text not null check (number ~ '[[:alnum:]]'), -- as the customer knows it
    code text collate "C" not null unique generated always as (
        upper(regexp_replace(number, '[^[:alnum:]]', '', 'g'))
    ) stored,
    email text check (email = lower(email)),
    customer_name text,
    shipping_address text,
    status text not null default 'processing' check (status in (
        'pending', 'on_hold', 'processing', 'partly_shipped', 'shipped', 'out_for_delivery',
        'delivered', 'cancelled', 'returned', 'refunded', 'failed')),
    total numeric,
    currency text check (currency ~ '^[A-Z]{3}$'),
    placed_at timestamptz,
    shipped_at timestamptz,
    delivered_at timestamptz,
    eta date,
    -- When the sender last changed the order, by the sender's clock. Older news is ignored.
    source_updated_at timestamptz,
    is_demo boolean not null default false
);
-- People leave out the shop's prefix.
create index on data.customer_order (ltrim(code, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'))
    where code >= 'A';
create index on data.customer_order (email, placed_at) where email is not null;
create index on data.customer_order (placed_at desc nulls last, id desc);

create table data.order_item (
    order_id bigint not null references data.customer_order on delete cascade,
    line_no int not null,
    sku text,
    name text not null,
    quantity numeric not null default 1,
    price numeric,
    primary key (order_id, line_no)
);

create table data.shipment (
    order_id bigint not null references data.customer_order on delete cascade,
    tracking_number text not null check (tracking_number <> ''),
    carrier text,
    tracking_url text check (tracking_url ~ '^https?://[^[:space:]]+$'),
    -- The platform that reported the parcel, and that may therefore withdraw it.
    reported_by text,
    primary key (order_id, tracking_number)
);
create index on data.shipment (upper(tracking_number) collate "C");

create table data.faq_entry (
    id text primary key check (length(id) between 1 and 200),
    question text not null check (length(question) between 1 and 500),
    answer text not null check (length(answer) between 1 and 8000),
    keywords text[] not null default '{}',
    examples text[] not null default '{}', -- other ways of asking the question
    is_demo boolean not null default false,
    -- Raised by every edit, so that two editors cannot overwrite each other unseen.
    revision int not null default 1,
    updated_at timestamptz not null default now()
);

-- The mean embedding of an entry's phrasings. The row goes when they change.
create table data.faq_embedding (
    entry_id text primary key references data.faq_entry on delete cascade,
    model text not null,
    vector bytea not null -- one signed byte a dimension
);

create table data.import_source (
    name text primary key check (name in ('file', 'api', 'shopify', 'woocommerce')),
    heard_at timestamptz,
    summary text,
    refused_at timestamptz,
    refusal text
);
