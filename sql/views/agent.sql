-- The assistant's work. No view holds a message, or a tool's input or output: secrets pass there.

create or replace view report.conversations as
select c.id, (c.created_at at time zone (select time_zone from data.shop))::date as day,
       c.created_at, c.active_at,
       case when e.conversation_id is not null then 'escalated'
            when t.conversation_id is not null then 'ticket'
            when c.solved_at is not null then 'confirmed'
            when c.active_at > now() - interval '30 minutes' then 'active'
            else 'left' end as outcome,
       c.solved_at as confirmed_at, c.turn_count as turns, c.tool_call_count as tool_calls,
       (select coalesce(sum(prompt_tokens + completion_tokens), 0)
          from data.turn where conversation_id = c.id) as tokens
  from data.conversation c
  left join (select distinct conversation_id from data.escalation) e on e.conversation_id = c.id
  left join (select distinct conversation_id from data.ticket) t on t.conversation_id = c.id
 where c.turn_count > 0 or e.conversation_id is not null;

comment on view report.conversations is
    'One row per chat in which the assistant answered or a person was asked for.';
comment on column report.conversations.day is 'When it began.';
comment on column report.conversations.active_at is 'The time of its latest message.';
comment on column report.conversations.outcome is
    'The first that fits of: escalated (a person was asked for), ticket, confirmed (the customer '
    'said that it was solved), active (in the last 30 minutes), left (the customer went without '
    'saying, so nobody knows whether they were helped).';
comment on column report.conversations.confirmed_at is 'When the customer said that it was solved.';
comment on column report.conversations.turns is 'Answers by the assistant.';
comment on column report.conversations.tokens is
    'Prompt and completion tokens. The built-in planner uses none.';

create or replace view report.turns as
select t.id, (t.started_at at time zone (select time_zone from data.shop))::date as day,
       t.started_at, t.conversation_id, t.model, t.fell_back, t.latency_ms, t.prompt_tokens,
       t.completion_tokens
  from data.turn t
 where t.model is not null;

comment on view report.turns is 'One row per answer by the assistant.';
comment on column report.turns.day is 'When the customer wrote.';
comment on column report.turns.model is 'Who answered in the end; builtin is the built-in planner.';
comment on column report.turns.fell_back is 'It answered in place of the model that was asked for.';
comment on column report.turns.latency_ms is 'From the message to the last word of the answer.';
comment on column report.turns.prompt_tokens is
    'Of every model call in the turn, also by a model that then failed.';
comment on column report.turns.completion_tokens is
    'Of every model call in the turn, also by a model that then failed.';

create or replace view report.tool_calls as
select c.turn_id, c.position, t.day, c.started_at, t.conversation_id, c.tool,
       c.result ? 'error' as failed, internal.found_answer(c.result) as found_answer, c.latency_ms
  from data.tool_call c join report.turns t on t.id = c.turn_id;

comment on view report.tool_calls is 'One row per tool that the assistant called.';
comment on column report.tool_calls.position is 'Its place in the turn, from 1.';
comment on column report.tool_calls.day is 'That of its turn.';
comment on column report.tool_calls.failed is 'The tool refused, or gave an error.';
comment on column report.tool_calls.found_answer is
    'Whether a search found something that probably answers; null for other tools.';

create or replace view report.fact_catches as
select f.id, (t.started_at at time zone (select time_zone from data.shop))::date as day,
       f.caught_at, f.turn_id, t.conversation_id, f.model, f.kind, f.text
  from data.fact_catch f join data.turn t on t.id = f.turn_id;

comment on view report.fact_catches is 'One row per answer that the fact check stopped.';
comment on column report.fact_catches.day is 'That of its turn.';
comment on column report.fact_catches.model is
    'Who wrote it. Another may have answered in the end.';
comment on column report.fact_catches.kind is
    'What had no support: money, quantity, link, claim and so on.';
comment on column report.fact_catches.text is 'The words that the customer was not shown.';

-- In the two sums, the upper bound tells the planner that few turns are untallied.

create or replace view report.model_usage as
select day, model, turns, fallbacks, fact_catches, prompt_tokens, completion_tokens, total_latency_ms
  from data.model_tally
union all
select day, model, coalesce(turns, 0), coalesce(fallbacks, 0), coalesce(fact_catches, 0),
       coalesce(prompt_tokens, 0), coalesce(completion_tokens, 0), coalesce(total_latency_ms, 0)
  from (select day, model, count(*) as turns, count(*) filter (where fell_back) as fallbacks,
               sum(prompt_tokens) as prompt_tokens, sum(completion_tokens) as completion_tokens,
               sum(latency_ms) as total_latency_ms
          from report.turns
         where started_at between (select until from data.tally) and 'infinity'
         group by day, model) answered
  full join (select t.day, f.model, count(*) as fact_catches
               from report.turns t join data.fact_catch f on f.turn_id = t.id
              where t.started_at between (select until from data.tally) and 'infinity'
              group by t.day, f.model) caught using (day, model);

comment on view report.model_usage is 'One row per day and model: answers, fallbacks and tokens.';
comment on column report.model_usage.model is 'builtin is the built-in planner.';
comment on column report.model_usage.turns is 'Answers that it gave.';
comment on column report.model_usage.fallbacks is
    'Of those, the ones that it gave in place of another model.';
comment on column report.model_usage.fact_catches is
    'Answers of its own that the fact check stopped.';
comment on column report.model_usage.prompt_tokens is
    'Of the turns that it answered, with those of a model that failed first.';
comment on column report.model_usage.completion_tokens is
    'Of the turns that it answered, with those of a model that failed first.';
comment on column report.model_usage.total_latency_ms is 'Divide by turns for the mean.';

create or replace view report.tool_usage as
select day, tool, calls, failures, total_latency_ms from data.tool_tally
union all
select t.day, c.tool, count(*), count(*) filter (where c.result ? 'error'), sum(c.latency_ms)
  from report.turns t join data.tool_call c on c.turn_id = t.id
 where t.started_at between (select until from data.tally) and 'infinity'
 group by t.day, c.tool;

comment on view report.tool_usage is 'One row per day and tool.';
comment on column report.tool_usage.failures is 'Calls that were refused, or gave an error.';
comment on column report.tool_usage.total_latency_ms is 'Divide by calls for the mean.';
