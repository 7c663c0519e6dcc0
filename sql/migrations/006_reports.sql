-- What the reports keep of their own.

-- Turns are too many to count whenever someone looks, and past ones do not change. So a timer sums
-- up each past day once, and the views add whatever came after `until`.
create table data.tally (
    only_row boolean primary key default true check (only_row),
    until timestamptz not null default '-infinity'
);
insert into data.tally default values;

create table data.model_tally (
    day date,
    model text,
    turns bigint not null,
    fallbacks bigint not null,
    fact_catches bigint not null,
    prompt_tokens bigint not null,
    completion_tokens bigint not null,
    total_latency_ms numeric not null,
    primary key (day, model)
);

create table data.tool_tally (
    day date,
    tool text,
    calls bigint not null,
    failures bigint not null,
    total_latency_ms numeric not null,
    primary key (day, tool)
);
