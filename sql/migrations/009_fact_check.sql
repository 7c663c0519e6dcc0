-- Each answer that the fact check stopped.

create table data.fact_catch (
    id bigint generated always as identity primary key,
    turn_id bigint not null references data.turn on delete cascade,
    model text not null,
    kind text not null, -- money, quantity, link, claim and so on
    text text not null, -- the words that the customer was not shown
    caught_at timestamptz not null default now()
);
create index on data.fact_catch (turn_id);
