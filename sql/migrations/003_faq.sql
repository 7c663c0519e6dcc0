-- The FAQ, and the questions that it could not answer.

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

-- A row stays until staff have dealt with it.
create table data.unanswered_question (
    id bigint generated always as identity primary key,
    turn_id bigint not null references data.turn on delete cascade,
    question text not null,
    asked_at timestamptz not null default now(),
    unique (turn_id)
);
