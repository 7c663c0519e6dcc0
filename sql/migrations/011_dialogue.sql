-- Dialogue as stored state.

-- {awaits, about, ages}: what the turn's answer asks the customer for, and what it is about.
alter table data.turn add column state jsonb;

-- A return names its items, as order_item.line_no (null: all of them), and its reason.
alter table data.order_request
    add column lines int[],
    add column reason text,
    add column is_exchange boolean not null default false,
    add column policy text, -- the shop's own words that bear on it, for staff
    add column replaces bigint references data.proposal on delete set null; -- a corrected request
create index on data.order_request (replaces) where replaces is not null;

alter table data.shop add column return_instructions text;
