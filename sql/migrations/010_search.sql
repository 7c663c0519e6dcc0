-- What the search index is made from. The index itself is a file on each host.

drop table data.faq_embedding;
alter table data.shop drop faq_version;

-- The FAQ and the pages are one index and the products another, so that an edit of the first does
-- not wait for a large catalogue.
create table data.search_shelf (
    name text primary key check (name in ('texts', 'products')),
    id uuid not null default gen_random_uuid(), -- names its file
    -- As a jobs process last reported: when it read the shelf, and how far the encoding is.
    read_at timestamptz,
    read_version bigint,
    units int not null default 0,
    unencoded int not null default 0
);
insert into data.search_shelf (name) values ('texts'), ('products');

-- A shelf's version is the exclusive-or of its marks. Each change adds a row, so writers never wait
-- for each other, and the order in which they commit does not matter.
create table data.search_mark (
    shelf text not null,
    mark bigint not null default (random() * 2 ^ 52)::bigint
);
insert into data.search_mark (shelf) values ('texts'), ('products');

-- Each sentence is encoded once for all hosts, and found again by a digest of its text.
create table data.text_vector (
    shelf text,
    model text,
    digest bigint,
    vector bytea not null, -- a signed byte a dimension
    primary key (shelf, model, digest)
);

create index on data.product (coalesce(family, name)) where is_active;
