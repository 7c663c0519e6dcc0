-- What a product needs in order to be sold in a chat, and the shop's own pages.

-- Where the shop is on the web, with no slash at the end.
alter table data.shop
    add web_address text check (web_address ~ '^https?://[^[:space:]?#]*[^[:space:]?#/]$');

alter table data.product
    -- The title that the variants of one product share. Null if it stands alone.
    add family text check (family <> ''),
    -- What tells this variant from the others: [{"name": "Size", "value": "250g"}], in order.
    add options jsonb not null default '[]' check (jsonb_typeof(options) = 'array'),
    add tags text[] not null default '{}',
    add image_url text check (image_url ~ '^https?://[^[:space:]]+$'),
    add url text check (url ~ '^https?://[^[:space:]]+$'),
    -- The link less the shop's web address, for exports that give only a handle or an ID.
    add url_path text check (url_path ~ '^/[^[:space:]]*$'),
    -- The price before a sale. Null when there is no sale.
    add regular_price numeric check (regular_price >= 0),
    add allows_backorder boolean not null default false,
    -- Variants with the same pool are sold from one count, which each of them shows as its stock.
    add stock_pool text;
create index on data.product (lower(family)) where family is not null;
create index on data.product (stock_pool) where stock_pool is not null;

-- A page, a file, or a sitemap that lists pages.
create table data.page (
    id bigint generated always as identity primary key,
    source text not null unique, -- its address, its file's name, or its platform's key
    origin text not null default 'file'
        check (origin in ('file', 'address', 'sitemap', 'platform')),
    title text,
    url text check (url ~ '^https?://[^[:space:]]+$'),
    sitemap_id bigint references data.page on delete cascade,
    -- The owner removed it, and the sitemap or platform that lists it must not bring it back.
    is_excluded boolean not null default false,
    -- Every block as it was read. Those that are not boilerplate go to page_block.
    reading jsonb not null default '[]',
    -- Whether its markup set the main content apart, so that it holds little boilerplate.
    is_marked boolean not null default true,
    is_published boolean not null default true, -- page_block is up to date with `reading`
    read_at timestamptz,
    failure text, -- of the last attempt
    due_at timestamptz -- when the jobs process fetches it next
);
create index on data.page (sitemap_id) where sitemap_id is not null;
create index on data.page (due_at) where due_at is not null;

-- A paragraph, a list item, or a table row written as "header: cell; header: cell".
create table data.page_block (
    page_id bigint not null references data.page on delete cascade,
    position int not null,
    heading text, -- the nearest one; null under the title alone
    section text, -- the headings above that one, without the title, joined by ' > '
    kind text not null check (kind in ('text', 'item', 'row')),
    text text not null,
    primary key (page_id, position)
);
