-- The console's side of the FAQ: editing it, and learning from what it could not answer.

create or replace function agent.note_unanswered(p_turn bigint, p_question text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    insert into data.unanswered_question (turn_id, question)
    values (p_turn, left(regexp_replace(p_question, '\s+', ' ', 'g'), 500))
        on conflict do nothing;
$$;

-- "Not helpful" lists the question too, if the answer came from a search.
create or replace function internal.note_unhelpful(p_conversation bigint, p_answer bigint)
returns void
language sql
as $$
    select agent.note_unanswered(t.id, m.content)
      from data.turn t
      join data.message m on m.conversation_id = t.conversation_id and m.id = t.question_id
     where t.conversation_id = p_conversation and t.answer_id = p_answer
       and exists (select from data.tool_call where turn_id = t.id and internal.is_search(result));
$$;

create or replace function staff.list_faq(p_session text)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform internal.require_staff(p_session);
    return jsonb_build_object('entries', (
        select coalesce(jsonb_agg(e order by lower(question), id), '[]') from data.faq_entry e));
end;
$$;

-- Takes questions off the list, each with all its repeats, and returns their wordings.
create or replace function internal.take_unanswered(p_ids jsonb)
returns text[]
language plpgsql
as $$
declare
    v_questions text[];
begin
    if p_ids @? 'strict $[*] ? (@.type() != "number")' then
        raise sqlstate 'PT400' using message = 'The questions must be given by their ids.';
    end if;
    v_questions := array(
        select question from data.unanswered_question
         where id in (select value::bigint from jsonb_array_elements(p_ids)) order by id);
    delete from data.unanswered_question
     where lower(question) in (select lower(q) from unnest(v_questions) q);
    return v_questions;
end;
$$;

-- Adds an entry, which answers the questions in `p_answers`.
create or replace function staff.add_faq_entry(p_session text, p_entry jsonb, p_answers jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    v_entry data.faq_entry := internal.read_faq_entry(p_entry - 'id', 'The entry');
begin
    if exists (select from data.faq_entry where lower(question) = lower(v_entry.question)) then
        raise sqlstate 'PT409' using message = 'The FAQ already has this question.';
    end if;
    -- An entry that was reworded keeps the id of its first question.
    if exists (select from data.faq_entry where id = v_entry.id) then
        v_entry.id := v_entry.id || '-' || left(gen_random_uuid()::text, 8);
    end if;
    insert into data.faq_entry (id, question, answer, keywords, examples)
    values (v_entry.id, v_entry.question, v_entry.answer, v_entry.keywords, v_entry.examples)
    returning * into v_entry;
    perform internal.take_unanswered(p_answers);
    perform internal.audit(v_staff, 'faq.add', jsonb_build_object('id', v_entry.id));
    return to_jsonb(v_entry);
end;
$$;

create or replace function staff.edit_faq_entry(p_session text, p_entry jsonb, p_revision int)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    v_entry data.faq_entry := internal.read_faq_entry(p_entry, 'The entry');
begin
    update data.faq_entry
       set question = v_entry.question, answer = v_entry.answer, keywords = v_entry.keywords,
           examples = v_entry.examples, is_demo = false
     where id = v_entry.id and revision = p_revision
    returning * into v_entry;
    if not found then
        raise sqlstate 'PT409' using message =
            'Someone has changed or deleted this entry. Reload it.';
    end if;
    perform internal.audit(v_staff, 'faq.edit', jsonb_build_object('id', v_entry.id));
    return to_jsonb(v_entry);
end;
$$;

create or replace function staff.delete_faq_entry(p_session text, p_id text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    v_question text;
begin
    delete from data.faq_entry where id = p_id returning question into v_question;
    if not found then
        raise sqlstate 'PT404' using message = 'The FAQ has no such entry.';
    end if;
    perform internal.audit(v_staff, 'faq.delete',
                           jsonb_build_object('id', p_id, 'question', v_question));
    return jsonb_build_object('id', p_id);
end;
$$;

-- The thousand commonest wordings, commonest first.
create or replace function staff.list_unanswered(p_session text)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform internal.require_staff(p_session);
    return jsonb_build_object('questions', (
        select coalesce(jsonb_agg(q order by q.count desc, q.id desc), '[]')
          from (select max(id) as id, min(question) as question, count(*) as count,
                       max(asked_at) as asked_at
                  from data.unanswered_question
                 group by lower(question)
                 order by 3 desc, 1 desc
                 limit 1000) q));
end;
$$;

-- Takes questions off the list and, if an entry is named, makes them examples of it.
create or replace function staff.settle_unanswered(p_session text, p_ids jsonb, p_entry_id text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    v_questions text[] := internal.take_unanswered(p_ids);
begin
    if p_entry_id is not null then
        update data.faq_entry
           set examples = internal.faq_phrases(to_jsonb(examples || v_questions),
                                               'An entry''s examples')
         where id = p_entry_id;
        if not found then
            raise sqlstate 'PT404' using message = 'The FAQ has no such entry.';
        end if;
        perform internal.audit(v_staff, 'faq.edit', jsonb_build_object('id', p_entry_id));
    end if;
    return jsonb_build_object('settled', cardinality(v_questions));
end;
$$;
