-- Conversations, and what the agent did in them.

-- Every turn writes these tables. A domain's check is compiled once a connection, and a table's
-- once a statement.
create domain data.role as text check (value in ('user', 'assistant', 'staff', 'system'));
create domain data.email as text check (value = lower(value));

create table data.conversation (
    id bigint generated always as identity primary key,
    -- The secret that opens it.
    session_id uuid not null unique default gen_random_uuid(),
    -- After "New conversation", the one that took over its secret.
    successor_id bigint references data.conversation,
    model text,
    -- Where the customer asked to be reached. It proves nothing.
    email data.email,
    -- The address that the customer has proved to be theirs, and until when.
    proven_email data.email,
    proven_until timestamptz,
    -- A person has the chat, or is awaited, so the agent is quiet.
    handed_off boolean not null default false,
    -- Only the turn that holds the lease may answer.
    lease_turn_id bigint,
    lease_until timestamptz,
    -- Running totals, so that a turn costs the same however long the conversation is.
    turn_count int not null default 0,
    total_tokens bigint not null default 0,
    total_latency_ms numeric not null default 0,
    recent_latencies numeric[] not null default '{}',
    tool_call_count int not null default 0,
    tool_usage jsonb not null default '{}',
    last_turn_id bigint,
    -- When the customer said "this solved it".
    solved_at timestamptz,
    signed_email text, -- whom the shop's login last vouched for
    erased_at timestamptz,
    created_at timestamptz not null default now(),
    active_at timestamptz not null default now()
) with (fillfactor = 85);
-- Without it, deleting the demo's conversations would scan the table once for each of them.
create index on data.conversation (successor_id) where successor_id is not null;
create index on data.conversation (created_at) where erased_at is null;

create table data.turn (
    id bigint generated always as identity primary key,
    conversation_id bigint not null references data.conversation,
    request_id text,
    question_id bigint not null, -- its messages
    answer_id bigint,
    -- Raised when a retry takes the turn over, which shuts out the earlier worker.
    attempt int not null default 1,
    started_at timestamptz not null default now(),
    finished_at timestamptz,
    model text, -- who answered; null if a person had the chat
    latency_ms numeric,
    prompt_tokens int not null default 0,
    completion_tokens int not null default 0,
    trace json,
    -- Another model, or the built-in planner, answered in place of the one asked for.
    fell_back boolean not null default false,
    unique (conversation_id, request_id)
) with (fillfactor = 85);
create index on data.turn using brin (started_at);

-- Written only under the conversation's row lock, so its ids commit in order: pollers miss none.
create table data.message (
    id bigint generated always as identity primary key,
    conversation_id bigint not null references data.conversation,
    turn_id bigint,
    role data.role not null,
    author text, -- the name that a staff message is signed with
    content text not null,
    token_count int not null default 0,
    created_at timestamptz not null default now()
);
create index on data.message (conversation_id, id);

create table data.tool_call (
    turn_id bigint not null references data.turn,
    position int not null,
    tool text not null,
    thought text,
    input jsonb not null,
    result jsonb not null,
    output text not null,
    latency_ms numeric not null,
    started_at timestamptz not null,
    primary key (turn_id, position)
);

-- What the workers have learnt of each model, shared so that only one of them pays for a lesson.
create table data.model_state (
    model text primary key,
    down_until timestamptz,
    quirks text[] not null default '{}',
    learnt_at timestamptz not null default now() -- quirks expire, so a mended server is noticed
);

-- Spread over shards so that concurrent turns do not queue on one row while they commit.
create table data.token_spend (
    day date,
    shard int,
    tokens bigint not null,
    primary key (day, shard)
) with (fillfactor = 30);

-- Counters behind every rate limit. A crash may forget them.
create unlogged table data.allowance (
    key text primary key,
    used int not null,
    resets_at timestamptz not null
);

-- A row stays until staff have dealt with it.
create table data.unanswered_question (
    id bigint generated always as identity primary key,
    turn_id bigint not null references data.turn on delete cascade,
    question text not null,
    asked_at timestamptz not null default now(),
    unique (turn_id)
);

-- A mailed code that a conversation waits for. An unknown order gets a row too, with no code, so
-- that nothing a stranger sees depends on whether the order exists.
create table data.challenge (
    conversation_id bigint not null references data.conversation on delete cascade,
    typed text not null, -- the order number as it was asked for
    email text,
    code text,
    wish jsonb, -- the change to take up once the code is right
    tries int not null default 0,
    created_at timestamptz not null default now()
);
create index on data.challenge (conversation_id);

create table data.fact_catch (
    id bigint generated always as identity primary key,
    turn_id bigint not null references data.turn on delete cascade,
    model text not null,
    kind text not null, -- money, quantity, link, claim and so on
    text text not null, -- the words that the customer was not shown
    caught_at timestamptz not null default now()
);
create index on data.fact_catch (turn_id);
