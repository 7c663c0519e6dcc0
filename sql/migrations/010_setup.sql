-- Where the widget may be embedded, and how far the owner is with going live.

-- As a browser spells it. These go into a header, so nothing else may pass.
create domain data.origin as text
    check (value ~ '^https?://[a-z0-9-]+(\.[a-z0-9-]+)*(:[1-9][0-9]{0,4})?$' and length(value) <= 120);

alter table data.shop
    add widget_origins data.origin[] not null default '{}',
    -- Steps of the checklist that the owner did or skipped, where the data cannot tell.
    add setup_ticks text[] not null default '{}';
