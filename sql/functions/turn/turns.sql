-- One turn of the agent: begun under a lease on its conversation, and finished exactly once.
--
-- Its two statements forbid sequential scans: a plan is kept, and one made while a new shop's
-- tables were tiny would still be in use when a rush has made them large.

-- A worker renews its lease every three seconds, so this long a silence means that it died.
create or replace function internal.lease_end()
returns timestamptz
language sql volatile
as $$
    select clock_timestamp() + interval '8 seconds';
$$;

-- The messages before `p_before`, an assistant's with the steps that led to it.
create or replace function internal.history(p_conversation bigint, p_before bigint)
returns json
language plpgsql stable
as $$
begin
    return (
        select json_agg(json_build_object('role', m.role, 'content', m.content, 'steps', (
                   select json_agg(json_build_object(
                              'tool', tool, 'thought', thought, 'input', input, 'result', result,
                              'output', output) order by position)
                     from data.tool_call
                    where turn_id = m.turn_id and m.role = 'assistant')) order by m.id)
          from (select * from data.message
                 where conversation_id = p_conversation and id < p_before
                 order by id desc limit 12) m);
end;
$$;

-- The fields of the `done` event for a finished turn. `p_answer` is from internal.message_json().
create or replace function internal.turn_outcome(c data.conversation, t data.turn, p_answer jsonb)
returns json
language sql stable
as $$
    select json_build_object(
        'message', p_answer, 'model', t.model, 'handed_off', t.answer_id is null,
        'latency_ms', coalesce(t.latency_ms, 0), 'analytics', internal.analytics(c, t.trace));
$$;

-- The same from what is stored. A turn that a person took has no answer.
create or replace function internal.stored_outcome(c data.conversation, t data.turn)
returns json
language plpgsql stable
as $$
declare
    v_answer data.message;
begin
    select * into v_answer from data.message where id = t.answer_id;
    if not found then
        select t.question_id, 'assistant', '', 0, t.started_at
          into v_answer.id, v_answer.role, v_answer.content, v_answer.token_count,
               v_answer.created_at;
    end if;
    return internal.turn_outcome(c, t, internal.message_json(v_answer));
end;
$$;

-- A conversation that `p_is_new` has no tickets, and its lease already names this turn.
create or replace function internal.add_turn(
    c data.conversation, p_is_new boolean, p_message text, p_request text)
returns data.turn
language plpgsql
as $$
declare
    v_turn data.turn;
    v_id bigint := case when p_is_new then c.lease_turn_id else nextval('data.turn_id_seq') end;
    v_question data.message;
begin
    insert into data.message (conversation_id, turn_id, role, content, token_count)
    values (c.id, v_id, 'user', p_message, internal.estimate_tokens(p_message))
    returning * into v_question;
    if not p_is_new then
        perform internal.follow_chat(v_question);
    end if;

    insert into data.turn (id, conversation_id, request_id, question_id, finished_at)
    overriding system value
    values (v_id, c.id, p_request, v_question.id, case when c.handed_off then now() end)
    returning * into v_turn;
    return v_turn;
end;
$$;

-- Stores the message and takes the lease. The reply is one of:
--   {busy}    another turn holds the lease, and nothing was stored: ask again shortly;
--   {done}    the turn is over, being a repeated request or a message for a person;
--   {turn_id, attempt, message, history, state, ...}    answer it.
create or replace function agent.begin_turn(
    p_session uuid, p_message text, p_request text, p_model text, p_client text, p_limit int,
    p_has_budget boolean default true)
returns json
language plpgsql security definer set search_path = pg_catalog, pg_temp
set enable_seqscan = off set jit = off
as $$
declare
    v_conversation data.conversation;
    v_turn data.turn;
    v_shop data.shop;
    v_is_new boolean := false; -- It is made with its lease, and has no past to look up.
    v_has_tickets boolean;
    v_has_open_ticket boolean;
    v_has_requests boolean;
    v_matter json;
    v_history json;
    v_state jsonb;
    v_tokens_today numeric;
begin
    -- Waits out a migration while holding nothing that it needs: see quiesce.sql.
    perform pg_advisory_xact_lock_shared(hashtext('shopdesk migrate'));
    select * into v_conversation
      from data.conversation where session_id = p_session for no key update;
    if not found then
        insert into data.conversation (session_id, model, lease_turn_id, lease_until)
        values (p_session, p_model, nextval('data.turn_id_seq'), internal.lease_end())
        on conflict (session_id) do nothing
        returning * into v_conversation;
        v_is_new := found;
        if not v_is_new then
            v_conversation := internal.lock_conversation(p_session);
        end if;
    end if;

    if p_request is not null and not v_is_new then
        select * into v_turn
          from data.turn where conversation_id = v_conversation.id and request_id = p_request;
    end if;
    if v_turn.finished_at is not null then
        return json_build_object('done', internal.stored_outcome(v_conversation, v_turn));
    end if;

    if p_limit > 0 and not internal.allow('turn ' || p_client, p_limit, '1 minute') then
        raise sqlstate 'PT429' using message = 'Too many messages. Please wait a minute.';
    elsif v_conversation.lease_until > clock_timestamp() and not v_is_new then
        return '{"busy": true}';
    end if;

    if v_turn.id is null then
        v_turn := internal.add_turn(v_conversation, v_is_new, p_message, p_request);
    else
        update data.turn set attempt = attempt + 1 where id = v_turn.id returning * into v_turn;
        select content into p_message from data.message where id = v_turn.question_id;
    end if;

    if not v_is_new then
        update data.conversation
           set lease_turn_id = v_turn.id, model = coalesce(p_model, model), active_at = now(),
               lease_until = case when v_turn.finished_at is null then internal.lease_end() end
         where id = v_conversation.id;
        if v_turn.finished_at is not null then
            return json_build_object(
                'done', internal.stored_outcome(v_conversation, v_turn), 'turn_id', v_turn.id,
                'message', p_message, 'finished_matter', internal.live_matter(v_turn));
        end if;

        select count(*) > 0, bool_or(resolved_at is null) into v_has_tickets, v_has_open_ticket
          from internal.chat_tickets(v_conversation.id);
        v_has_requests := exists (select from internal.own_requests(v_conversation));
        v_matter := internal.finished_matter(v_conversation.id);
        v_history := internal.history(v_conversation.id, v_turn.question_id);
        v_state := (select state from data.turn where id = v_conversation.last_turn_id);
    end if;

    select * into v_shop from data.shop;
    if p_has_budget then
        select sum(tokens) into v_tokens_today
          from data.token_spend where day = (now() at time zone v_shop.time_zone)::date;
    end if;
    return json_build_object(
        'turn_id', v_turn.id, 'attempt', v_turn.attempt, 'message', p_message,
        'model', coalesce(p_model, v_conversation.model),
        'is_proven', v_conversation.proven_until > now(),
        'has_tickets', v_has_tickets, 'has_open_ticket', v_has_open_ticket,
        'has_requests', v_has_requests, 'finished_matter', v_matter,
        'history', v_history, 'state', v_state,
        'search_version', (select bit_xor(mark) from data.search_mark),
        'shop', json_build_object('name', v_shop.name, 'currency', v_shop.currency,
                                  'time_zone', v_shop.time_zone,
                                  'shows_traces', v_shop.shows_traces,
                                  'language', v_shop.language, 'house_rules', v_shop.house_rules,
                                  'sends_mail', (select smtp_url is not null from data.mailbox)),
        'models', internal.model_states(), 'tokens_today', v_tokens_today);
end;
$$;

create or replace function agent.renew_lease(p_turn bigint, p_attempt int)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.conversation c set lease_until = internal.lease_end()
      from data.turn t
     where t.id = p_turn and t.attempt = p_attempt and t.finished_at is null
       and c.id = t.conversation_id and c.lease_turn_id = t.id;
$$;

-- For a turn that failed: a retry need not wait for the lease to run out.
create or replace function agent.release_lease(p_turn bigint, p_attempt int)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.conversation c set lease_until = null
      from data.turn t
     where t.id = p_turn and t.attempt = p_attempt
       and c.id = t.conversation_id and c.lease_turn_id = t.id;
$$;

-- `p_usage` is the number of calls of each tool so far.
create or replace function internal.count_tools(p_usage jsonb, p_steps jsonb)
returns jsonb
language plpgsql immutable
as $$
declare
    v_tool text;
begin
    for i in 1 .. jsonb_array_length(p_steps) loop
        v_tool := p_steps -> (i - 1) ->> 'tool';
        p_usage := p_usage || jsonb_build_object(v_tool, coalesce((p_usage -> v_tool)::int, 0) + 1);
    end loop;
    return p_usage;
end;
$$;

-- Stores the answer with its steps, trace and state, and returns the `done` event. A worker that
-- lost its connection may repeat the call.
create or replace function agent.finish_turn(
    p_turn bigint, p_attempt int, p_answer text, p_model text, p_latency_ms numeric,
    p_prompt_tokens int, p_completion_tokens int, p_steps jsonb, p_trace json, p_asked_model text,
    p_state jsonb)
returns json
language plpgsql security definer set search_path = pg_catalog, pg_temp
set enable_seqscan = off set jit = off
as $$
declare
    v_conversation data.conversation;
    v_turn data.turn;
    v_step jsonb;
    v_answer data.message;
    v_tokens int := p_prompt_tokens + p_completion_tokens;
begin
    -- The update is also the lock. It matches no row if the turn is stored, or has lost its lease.
    update data.conversation
       set lease_until = null, last_turn_id = p_turn, active_at = now(),
           turn_count = turn_count + 1,
           total_tokens = total_tokens
                          + coalesce(nullif(v_tokens, 0), internal.estimate_tokens(p_answer)),
           total_latency_ms = total_latency_ms + p_latency_ms,
           recent_latencies = recent_latencies[greatest(cardinality(recent_latencies) - 48, 1):]
                              || p_latency_ms,
           tool_call_count = tool_call_count + jsonb_array_length(p_steps),
           tool_usage = internal.count_tools(tool_usage, p_steps)
     where id = (select conversation_id from data.turn where id = p_turn)
       and lease_turn_id = p_turn and last_turn_id is distinct from p_turn
    returning * into v_conversation;
    if found then
        update data.turn
           set finished_at = now(), answer_id = nextval('data.message_id_seq'), model = p_model,
               latency_ms = p_latency_ms, prompt_tokens = p_prompt_tokens,
               completion_tokens = p_completion_tokens, trace = p_trace, state = p_state,
               fell_back = p_model <> p_asked_model
         where id = p_turn and attempt = p_attempt
        returning * into v_turn;
    end if;
    if not found then
        select * into v_turn
          from data.turn where id = p_turn and attempt = p_attempt and finished_at is not null;
        if found then
            return internal.stored_outcome(internal.turn_conversation(p_turn), v_turn);
        end if;
        raise sqlstate 'PT409' using message = 'A newer request has taken over this conversation.';
    end if;

    for i in 1 .. jsonb_array_length(p_steps) loop
        v_step := p_steps -> (i - 1);
        insert into data.tool_call
            (turn_id, position, tool, thought, input, result, output, latency_ms, started_at)
        values (p_turn, i, v_step ->> 'tool', v_step ->> 'thought', v_step -> 'input',
                v_step -> 'result', v_step ->> 'output', (v_step -> 'latency_ms')::numeric,
                (v_step ->> 'started_at')::timestamptz);
    end loop;

    insert into data.message (id, conversation_id, turn_id, role, content, token_count)
    overriding system value
    values (v_turn.answer_id, v_conversation.id, p_turn, 'assistant', p_answer,
            internal.estimate_tokens(p_answer))
    returning * into v_answer;

    if v_tokens > 0 then
        insert into data.token_spend as s (day, shard, tokens)
        select (now() at time zone time_zone)::date, p_turn % 16, v_tokens from data.shop
        on conflict (day, shard) do update set tokens = s.tokens + excluded.tokens;
    end if;
    return internal.turn_outcome(v_conversation, v_turn,
                                 internal.message_json(v_answer, p_steps @? '$.result.cards[0]'));
end;
$$;

-- As a worker of 0.1.0 calls it, so that an answer being written during the upgrade is stored.
create or replace function agent.finish_turn(
    p_turn bigint, p_attempt int, p_answer text, p_model text, p_latency_ms numeric,
    p_prompt_tokens int, p_completion_tokens int, p_steps jsonb, p_trace json, p_asked_model text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select agent.finish_turn($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, null)::jsonb
           || '{"type": "done"}';
$$;
