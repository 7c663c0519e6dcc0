-- Conversations, as their customers see them.

-- Locks the conversation, making it if the secret is new.
create or replace function internal.lock_conversation(p_session uuid)
returns data.conversation
language plpgsql
as $$
declare
    v_conversation data.conversation;
begin
    loop
        select * into v_conversation
          from data.conversation where session_id = p_session for no key update;
        exit when found;
        insert into data.conversation (session_id) values (p_session)
        on conflict (session_id) do nothing
        returning * into v_conversation;
        exit when found;
    end loop;
    return v_conversation;
end;
$$;

create or replace function internal.open_conversation(p_session uuid)
returns bigint
language sql
as $$
    select id from internal.lock_conversation(p_session);
$$;

-- Locks a conversation and its successors, and returns the one that the customer is in now.
create or replace function internal.lock_live_conversation(p_conversation bigint)
returns bigint
language plpgsql
as $$
declare
    v_next bigint;
begin
    select successor_id into v_next from data.conversation
     where id = p_conversation for no key update;
    return case when v_next is null then p_conversation
                else internal.lock_live_conversation(v_next) end;
end;
$$;

-- For text that no model counted.
create or replace function internal.estimate_tokens(p_text text)
returns int
language sql immutable
as $$
    select (length(p_text) + 3) / 4;
$$;

create or replace function internal.post_message(
    p_conversation bigint, p_role text, p_content text, p_author text default null)
returns bigint
language plpgsql
as $$
declare
    v_id bigint;
begin
    -- The update takes the lock that keeps a conversation's messages in order.
    update data.conversation set active_at = now() where id = p_conversation;
    insert into data.message (conversation_id, role, author, content, token_count)
    values (p_conversation, p_role, p_author, p_content, internal.estimate_tokens(p_content))
    returning id into v_id;
    return v_id;
end;
$$;

-- What the customer has written lately, newest first.
create or replace function internal.customer_text(p_conversation bigint)
returns text
language sql stable
as $$
    select string_agg(left(content, 2000), E'\n' order by id desc)
      from (select id, content from data.message
             where conversation_id = p_conversation and role = 'user'
             order by id desc limit 20) m;
$$;

-- The products that a turn's look-ups found, each once and in order, to show with its answer.
create or replace function internal.cards_of(p_turn bigint)
returns jsonb
language plpgsql stable
as $$
declare
    v_cards jsonb := '[]';
    v_card jsonb;
    v_keys text[] := '{}';
    v_key text;
begin
    for v_card in select jsonb_array_elements(result -> 'cards')
                    from data.tool_call where turn_id = p_turn order by position
    loop
        v_key := concat(v_card -> 'title', v_card -> 'url');
        if v_key <> all (v_keys) then
            v_cards := v_cards || v_card;
            v_keys := v_keys || v_key;
        end if;
    end loop;
    return v_cards;
end;
$$;

-- A caller that knows the turn to have no cards can spare the look for them.
create or replace function internal.message_json(m data.message, p_has_cards boolean default true)
returns jsonb
language sql stable
as $$
    select jsonb_build_object('id', m.id, 'role', m.role, 'author', m.author, 'content', m.content,
                              'token_count', m.token_count, 'timestamp', m.created_at)
           || case when m.role <> 'assistant' then '{}'
                   when not p_has_cards then '{"cards": []}'
                   else jsonb_build_object('cards', internal.cards_of(m.turn_id)) end;
$$;

-- `p_trace` is that of the latest turn.
create or replace function internal.analytics(c data.conversation, p_trace json)
returns json
language plpgsql stable
as $$
begin
    return json_build_object(
        'turn_count', c.turn_count,
        'total_tokens', c.total_tokens,
        'avg_latency_ms', round(c.total_latency_ms / greatest(c.turn_count, 1), 1),
        'latency_history', c.recent_latencies,
        'tool_call_count', c.tool_call_count,
        'tool_usage', c.tool_usage,
        'node_traces', coalesce(p_trace, '[]'));
end;
$$;

-- The latest 1,000 messages past `p_after`, with the steps of the turns that they answer.
create or replace function customer.read_conversation(p_session uuid, p_after bigint)
returns json
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
set enable_seqscan = off set jit = off
as $$
declare
    v_conversation data.conversation;
    v_messages jsonb;
    v_turns bigint[];
begin
    select * into v_conversation from data.conversation where session_id = p_session;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such conversation.';
    end if;

    select jsonb_agg(internal.message_json(m) order by m.id),
           array_agg(m.turn_id) filter (where m.role = 'assistant')
      into v_messages, v_turns
      from (select * from data.message
             where conversation_id = v_conversation.id and id > coalesce(p_after, 0)
             order by id desc limit 1000) m;

    return json_build_object(
        'session_id', p_session,
        'model_name', v_conversation.model,
        'handed_off', v_conversation.handed_off,
        'pending', coalesce(v_conversation.lease_until > now(), false),
        'messages', coalesce(v_messages, '[]'),
        'tool_calls', array(
            select json_build_object('tool_name', tool, 'tool_input', input, 'tool_output', output,
                                     'timestamp', started_at, 'latency_ms', latency_ms)
              from data.tool_call where turn_id = any (v_turns) order by turn_id, position),
        'node_traces', array(
            select e.node
              from data.turn t, json_array_elements(t.trace) with ordinality e (node, position)
             where t.id = any (v_turns) order by t.id, e.position),
        'analytics', internal.analytics(
            v_conversation, (select trace from data.turn where id = v_conversation.last_turn_id)));
end;
$$;

-- Moves the session id to a new, empty conversation. The old one is kept for its tickets.
create or replace function customer.reset_conversation(p_session uuid, p_model text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_old data.conversation := internal.lock_conversation(p_session);
    v_new bigint := v_old.id;
begin
    if exists (select from data.message where conversation_id = v_old.id) then
        update data.conversation set session_id = default where id = v_old.id;
        v_new := internal.open_conversation(p_session);
        update data.conversation set successor_id = v_new where id = v_old.id;
    end if;
    update data.conversation set model = coalesce(p_model, v_old.model) where id = v_new;
    return jsonb_build_object('status', 'ok', 'session_id', p_session);
end;
$$;

-- The conversation of a running turn: a tool's only source of the customer's identity.
create or replace function internal.turn_conversation(p_turn bigint)
returns data.conversation
language sql stable
as $$
    select c.* from data.conversation c join data.turn t on t.conversation_id = c.id
     where t.id = p_turn;
$$;

-- Its id, for a tool that writes to it.
create or replace function internal.lock_turn_conversation(p_turn bigint)
returns bigint
language plpgsql
as $$
declare
    v_conversation bigint := (internal.turn_conversation(p_turn)).id;
begin
    if v_conversation is null then
        raise sqlstate 'PT404' using message = 'There is no such turn.';
    end if;
    perform internal.lock_live_conversation(v_conversation);
    return v_conversation;
end;
$$;
