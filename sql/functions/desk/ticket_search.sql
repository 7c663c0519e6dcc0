-- Finding tickets: the search index, the inbox's lists and its counts.

-- Punctuation splits words, so that a part of an address or of an order number is found too.
create or replace function internal.split_words(p_text text)
returns text
language sql immutable
as $$
    select translate(p_text, '@.-_/#<>+:', '          ');
$$;

create or replace function internal.search_words(p_text text)
returns tsvector
language sql immutable
as $$
    select strip(to_tsvector('english', internal.split_words(p_text)));
$$;

-- The size limit keeps an endless chat from overflowing a tsvector.
create or replace function internal.add_ticket_words(p_ticket text, p_text text)
returns void
language sql
as $$
    update data.ticket_words set words = words || internal.search_words(left(p_text, 20000))
     where ticket_id = p_ticket and length(words) < 5000;
$$;

create or replace function internal.index_ticket()
returns trigger
language plpgsql
as $$
declare
    v_text text := concat_ws(' ', new.id, new.email, array_to_string(new.tags, ' '), new.issue);
begin
    if tg_op = 'UPDATE' then
        perform internal.add_ticket_words(new.id, v_text);
    else
        insert into data.ticket_words values (new.id, new.created_at, internal.search_words(
            concat_ws(' ', v_text, internal.customer_text(new.conversation_id))));
    end if;
    return null;
end;
$$;

create or replace trigger index_new after insert on data.ticket
    for each row execute function internal.index_ticket();
create or replace trigger index_changed after update on data.ticket
    for each row when ((old.email, old.tags, old.issue) is distinct from
                       (new.email, new.tags, new.issue))
    execute function internal.index_ticket();

-- Every word must occur, and the last may be unfinished.
create or replace function internal.search_query(p_text text)
returns tsquery
language sql immutable set client_min_messages = warning
as $$
    select regexp_replace(plainto_tsquery('english', internal.split_words(p_text))::text,
                          '(\w{3}'')$', '\1:*')::tsquery;
$$;

-- The condition on `t` that an inbox's filters stand for.
create or replace function internal.ticket_condition(p_staff bigint, p_filter jsonb)
returns text
language plpgsql stable
as $$
declare
    v_assignee text := p_filter ->> 'assignee';
begin
    perform internal.require_one_of('status', p_filter ->> 'status',
                                    'open', 'pending', 'resolved', 'closed');
    perform internal.require_one_of('priority', p_filter ->> 'priority',
                                    'low', 'medium', 'high', 'urgent');
    if v_assignee !~ '^(me|none|\d{1,18})$' then
        raise sqlstate 'PT400' using message =
            'The assignee must be me, none or a colleague''s id.';
    end if;
    return concat_ws(' and ', 'true',
        't.status = ' || quote_literal(p_filter ->> 'status'),
        't.priority = ' || quote_literal(p_filter ->> 'priority'),
        't.email = ' || quote_literal(lower(p_filter ->> 'email')),
        't.tags @> array[' || quote_literal(lower(p_filter ->> 'tag')) || ']',
        case v_assignee when 'none' then 't.assignee_id is null'
                        when 'me' then 't.assignee_id = ' || p_staff
                        else 't.assignee_id = ' || v_assignee::bigint end,
        case when p_filter ->> 'snoozed' in ('1', 'true') then 't.snoozed_until is not null'
             when p_filter ->> 'snoozed' in ('0', 'false') then 't.snoozed_until is null' end,
        case when p_filter ->> 'overdue' in ('1', 'true')
             then 't.resolved_at is null and t.first_response_at is null and t.due_at < now()' end);
end;
$$;

-- Newest first. A common word fills the page from the latest tickets, and a rare one has few
-- entries in the index. The planner cannot tell the two apart for a phrase, and a wrong guess
-- reads every ticket. So the latest 2,000 are read one by one, and the index finds the rest.
create or replace function internal.search_tickets(p_condition text, p_query tsquery, p_limit int)
returns text[]
language plpgsql stable
set enable_seqscan = off set jit = off set work_mem = '32MB' set max_parallel_workers_per_gather = 0
as $$
declare
    -- With no condition the words can be read in their own order, at a tenth of the cost.
    v_walk text := case p_condition
        when 'true' then 'select ticket_id as id, created_at, words from data.ticket_words'
        else 'select id, created_at, (select words from data.ticket_words where ticket_id = id)
                from data.ticket t where ' || p_condition end;
    v_unread int := 2000;
    v_id text;
    v_opened_at timestamptz;
    v_fits boolean;
    v_earliest timestamptz;
    v_latest text[] := '{}';
    v_older text[];
begin
    for v_id, v_opened_at, v_fits in execute format($sql$
        select id, created_at, words @@ $1
          from (%s order by created_at desc, id desc limit $2) latest$sql$, v_walk)
        using p_query, v_unread
    loop
        v_unread := v_unread - 1;
        continue when v_fits is not true;
        v_latest := v_latest || v_id;
        if cardinality(v_latest) = p_limit then
            return v_latest;
        end if;
    end loop;
    if v_unread > 0 then
        return v_latest;
    end if;

    -- Hits from before the first ticket that fits the condition need not be looked at.
    execute 'select min(created_at) from data.ticket t where ' || p_condition into v_earliest;
    -- Hits are sorted by time alone, which is quicker, and ties only as they are needed. The
    -- coalesce keeps the planner from reading all words in that order instead.
    execute format($sql$select array(
        select ticket_id
          from (select ticket_id, coalesce(created_at) as opened_at from data.ticket_words
                 where words @@ $1 and created_at >= $5 and (created_at, ticket_id) < ($3, $4)
                 order by opened_at desc offset 0) hit
         where (select %s from data.ticket t where t.id = hit.ticket_id)
         order by opened_at desc, ticket_id desc limit $2)$sql$, p_condition)
       into v_older
      using p_query, p_limit - cardinality(v_latest), v_opened_at, v_id, v_earliest;
    return v_latest || v_older;
end;
$$;

create or replace function internal.ticket_summary(t data.ticket)
returns jsonb
language sql stable
as $$
    select to_jsonb(t)
           - '{conversation_id,live_conversation_id,turn_id,order_id,product_id}'::text[]
           || jsonb_build_object(
               'assignee', internal.staff_name(t.assignee_id),
               'is_overdue', t.resolved_at is null and t.first_response_at is null
                             and t.due_at < now());
$$;

-- A page of the inbox. `after` is the id that ended the page before, so paging costs the same at
-- any depth and a new ticket shifts nothing.
create or replace function staff.list_tickets(p_session text, p_filter jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_where text := internal.ticket_condition(internal.require_staff(p_session), p_filter);
    v_text text := nullif(btrim(p_filter ->> 'q'), '');
    v_sort text := case when v_text is null then p_filter ->> 'sort' end;
    v_key text := case v_sort when 'due' then 'due_at' else 'created_at' end;
    v_rising boolean := coalesce(v_sort in ('due', 'oldest'), false);
    v_limit int;
    v_last jsonb;
    v_ids text[];
begin
    perform internal.require_one_of('sort', v_sort, 'newest', 'oldest', 'due');
    if p_filter ->> 'limit' !~ '^0*[1-9]\d{0,8}$' then
        raise sqlstate 'PT400' using message = 'The limit must be a whole number above zero.';
    elsif length(v_text) > 200 then
        raise sqlstate 'PT400' using message = 'A search may have at most 200 characters.';
    end if;
    v_limit := least(coalesce((p_filter ->> 'limit')::int, 50), 200);

    if p_filter ->> 'after' <> '' then
        select to_jsonb(t) into v_last from data.ticket t where id = p_filter ->> 'after';
        if not found then
            raise sqlstate 'PT400' using message = '"after" must be the "next" of an earlier page.';
        end if;
        v_where := format('%s and (t.%I, t.id) %s (%L, %L)', v_where, v_key,
                          case when v_rising then '>' else '<' end,
                          v_last ->> v_key, v_last ->> 'id');
    end if;

    if v_text is not null then
        v_ids := internal.search_tickets(v_where, internal.search_query(v_text), v_limit + 1);
    else
        execute format('select array(select id from data.ticket t where %s '
                       'order by %I %s, id %3$s limit %4$s)', v_where, v_key,
                       case when v_rising then 'asc' else 'desc' end, v_limit + 1)
           into v_ids;
    end if;

    return (select jsonb_build_object(
                       'tickets', coalesce(jsonb_agg(internal.ticket_summary(t) order by n), '[]'),
                       'next', case when cardinality(v_ids) > v_limit
                                    then v_ids[v_limit] end)
              from unnest(v_ids[:v_limit]) with ordinality page (id, n)
              join data.ticket t using (id));
end;
$$;

-- Stops at 1,000, so that polling stays cheap under any backlog.
create or replace function internal.count_tickets(p_staff bigint, p_filter jsonb)
returns int
language plpgsql stable
as $$
declare
    v_count int;
begin
    execute format('select count(*) from (select from data.ticket t where %s limit 1000) some_rows',
                   internal.ticket_condition(p_staff, p_filter))
       into v_count;
    return v_count;
end;
$$;
