-- The shop, its catalogue and its orders.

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

create table data.shop (
    only_row boolean primary key default true check (only_row),
    name text not null default 'My shop' check (length(name) between 1 and 80),
    colour text not null default '#4f46e5' check (colour ~ '^#[0-9a-f]{6}$'),
    currency text not null default 'USD' check (currency ~ '^[A-Z]{3}$'),
    time_zone text not null default 'UTC',
    return_days int not null default 30 check (return_days between 0 and 3650),
    shows_traces boolean not null default false,
    is_demo boolean not null default false,
    -- Raised by every change to the FAQ, so that a worker knows when its index is stale.
    faq_version bigint not null default 1,
    schema_version text
);
insert into data.shop default values;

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
    is_demo boolean not null default false
);
-- People leave out the shop's prefix.
create index on data.customer_order (ltrim(code, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'))
    where code >= 'A';
create index on data.customer_order (email, placed_at) where email is not null;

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
    primary key (order_id, tracking_number)
);
