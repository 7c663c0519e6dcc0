-- What the agent said, for staff to look over.

-- The latest messages of a conversation, each answer with the steps that led to it.
create or replace function internal.transcript(p_conversation bigint, p_after bigint default 0)
returns jsonb
language sql stable
as $$
    select coalesce(jsonb_agg(jsonb_build_object(
               'id', m.id, 'role', m.role, 'author', m.author, 'content', m.content,
               'timestamp', m.created_at,
               'attachment_id', (select id from data.attachment
                                  where conversation_id = m.conversation_id and message_id = m.id),
               'helpful', (select helpful from data.answer_rating where message_id = m.id),
               'steps', (select jsonb_agg(jsonb_build_object(
                                    'thought', thought, 'tool', tool, 'input', input,
                                    'output', output) order by position)
                           from data.tool_call
                          where turn_id = m.turn_id and m.role = 'assistant'))
               order by m.id), '[]')
      from (select * from data.message
             where conversation_id = p_conversation and id > p_after
             order by id desc limit 300) m;
$$;

create or replace function internal.has_flag(p_conversation bigint, p_flag text)
returns boolean
language plpgsql stable
as $$
begin
    case p_flag
    when 'unsure' then
        return exists (select from data.turn t join data.tool_call c on c.turn_id = t.id
                        where t.conversation_id = p_conversation and internal.is_unsure(c.result));
    when 'unhelpful' then
        return exists (select from data.answer_rating
                        where conversation_id = p_conversation and not helpful);
    when 'handed_over' then
        return exists (select from data.escalation where conversation_id = p_conversation)
            or exists (select from data.ticket where conversation_id = p_conversation);
    when 'stopped' then
        return exists (select from data.turn t join data.fact_catch f on f.turn_id = t.id
                        where t.conversation_id = p_conversation);
    end case;
end;
$$;

create or replace function internal.conversation_summary(c data.conversation)
returns jsonb
language sql stable
as $$
    select jsonb_build_object(
        'id', c.id, 'created_at', c.created_at, 'active_at', c.active_at, 'turns', c.turn_count,
        'email', coalesce(c.proven_email, c.email), 'is_confirmed', c.solved_at is not null,
        'opening', (select left(content, 200) from data.message
                     where conversation_id = c.id and turn_id is not null order by id limit 1),
        'flags', array(select flag from unnest('{unsure,unhelpful,handed_over,stopped}'::text[]) flag
                        where internal.has_flag(c.id, flag)));
$$;

-- Chats by their latest answer. An index of their words would slow every turn, so a request reads
-- back through at most 10,000 answers. A page may thus be short, or empty, and still have a `next`.
create or replace function staff.list_conversations(p_session text, p_filter jsonb)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp set jit = off
as $$
declare
    v_flag text := nullif(p_filter ->> 'flag', '');
    v_text text := nullif(btrim(p_filter ->> 'q'), '');
    v_words text[] := internal.word_patterns(v_text);
    v_before bigint;
    v_found jsonb := '[]';
    c data.conversation;
begin
    perform internal.require_staff(p_session);
    perform internal.require_one_of('flag', v_flag, 'unsure', 'unhelpful', 'handed_over', 'stopped');
    if p_filter ->> 'after' !~ '^\d{0,18}$' then
        raise sqlstate 'PT400' using message = '"after" must be the "next" of an earlier page.';
    elsif length(v_text) > 200 then
        raise sqlstate 'PT400' using message = 'A search may have at most 200 characters.';
    end if;
    v_before := coalesce(nullif(p_filter ->> 'after', '')::bigint, (select max(id) + 1 from data.turn));

    for c in
        select x.* from data.turn t, lateral (select * from data.conversation
                                               where id = t.conversation_id offset 0) x
         where t.id between v_before - 10000 and v_before - 1 and x.last_turn_id = t.id
           and x.erased_at is null
         order by t.id desc
    loop
        continue when v_flag is not null and not internal.has_flag(c.id, v_flag);
        continue when v_text is not null and not (
            select internal.fold(concat_ws(' ', c.email, c.proven_email, string_agg(content, ' ')))
                   like all (v_words)
              from data.message where conversation_id = c.id);
        if jsonb_array_length(v_found) = 50 then
            return jsonb_build_object('conversations', v_found, 'next', (c.last_turn_id + 1)::text);
        end if;
        v_found := v_found || internal.conversation_summary(c);
    end loop;
    return jsonb_build_object('conversations', v_found, 'next', (
        select (max(id) + 1)::text from data.turn where id < v_before - 10000));
end;
$$;

-- What lies behind one answer.
create or replace function internal.answer_review(m data.message)
returns jsonb
language sql stable
as $$
    select jsonb_build_object(
               'question', (select content from data.message where id = t.question_id),
               'unanswered_id', (select id from data.unanswered_question where turn_id = t.id),
               'model', t.model,
               'is_unsure', exists (select from data.tool_call
                                     where turn_id = t.id and internal.is_unsure(result)),
               'sources', internal.answer_sources(t.id),
               'comment', (select comment from data.answer_rating where message_id = m.id),
               'doubted', array(select sentence from data.review_mark where turn_id = t.id),
               'stopped', array(select to_jsonb(f) - '{id,turn_id}'::text[] from data.fact_catch f
                                 where turn_id = t.id order by id))
      from data.turn t where t.id = m.turn_id and m.role = 'assistant';
$$;

create or replace function staff.get_conversation(p_session text, p_id bigint)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
declare
    c data.conversation := (select x from data.conversation x where id = p_id);
begin
    perform internal.require_staff(p_session);
    if c.id is null then
        raise sqlstate 'PT404' using message = 'There is no such conversation.';
    end if;
    return internal.conversation_summary(c) || jsonb_build_object(
        'tickets', array(select jsonb_build_object('id', id, 'issue', issue, 'status', status)
                           from data.ticket where conversation_id = c.id order by created_at),
        'transcript', array(
            select entry || jsonb_build_object('review', internal.answer_review(m))
              from jsonb_array_elements(internal.transcript(c.id)) entry
              join data.message m on m.id = (entry ->> 'id')::bigint order by m.id));
end;
$$;
