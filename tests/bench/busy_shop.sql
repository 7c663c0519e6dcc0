-- Two years of a busy desk, made up, for a demo shop that has had no conversations. Each
-- conversation has four turns, so eight messages, and four in five end in a ticket.
-- `bench.conversations` says how many. Triggers are off: no mail is queued.
set local session_replication_role = replica;
set local maintenance_work_mem = '256MB';
set local work_mem = '64MB';
set local gin_pending_list_limit = '64MB';
select setseed(0.5);

insert into data.staff_member (name, role)
select 'Demo colleague ' || n, 'staff' from generate_series(1, 3) n;

-- Six words, whose ranks among 20,000 follow Zipf's law. A word is "w" and its rank, in letters.
create function pg_temp.words() returns text language sql
return translate(concat_ws(' w', '', (20000 ^ random())::int, (20000 ^ random())::int,
                           (20000 ^ random())::int, (20000 ^ random())::int,
                           (20000 ^ random())::int, (20000 ^ random())::int),
                 '0123456789', 'bcfghjkmpt');
create function pg_temp.pick(variadic p_choices text[]) returns text language sql
as $$ select p_choices[1 + floor(random() * cardinality(p_choices))] $$;

create temp table visit on commit drop as
select n, now() - interval '730 days' * (total - n) / total - interval '5 minutes' as at,
       n::real / total as recency,
       'TKT-' || upper(to_hex((n * 2654435761 % 4294967296) | 4294967296)) as ticket_id,
       products[1 + n % cardinality(products)] as product_id,
       staff[1 + n % cardinality(staff)] as staff_id,
       interval '1 minute' * 3000 ^ random() as delay, random() as luck,
       pg_temp.pick('low', 'medium', 'medium', 'medium', 'high', 'high', 'urgent') as priority,
       -- One fault was common once and is long gone: the worst case for a search.
       'My parcel ' || case when n < total / 4 then 'was recalled' else pg_temp.pick(
           'arrived broken', 'is late', 'never came', 'needs a refund', 'has the wrong colour')
       end || pg_temp.words() as issue,
       array[pg_temp.words(), pg_temp.words(), pg_temp.words()] as said
  from (select current_setting('bench.conversations')::int as total,
               array(select id from data.product) as products,
               array(select id from data.staff_member where name like 'Demo colleague%') as staff) s,
       generate_series(1::bigint, total) n;

insert into data.conversation (id, turn_count, total_tokens, total_latency_ms, tool_call_count,
                               last_turn_id, solved_at, created_at, active_at)
overriding system value
select n, 4, 3600, 3200, 2, 4 * n, case when n % 5 = 0 and luck < 0.4 then at + '4 min' end,
       at, at + '4 min'
  from visit;

insert into data.turn (id, conversation_id, question_id, answer_id, started_at, finished_at, model,
                       fell_back, latency_ms, prompt_tokens, completion_tokens)
overriding system value
select 4 * n - 4 + k, n, 8 * n - 9 + 2 * k, 8 * n - 8 + 2 * k, at + (k - 1) * interval '1 min',
       at + (k - 1) * interval '1 min' + '1 s',
       case when n % 40 = 0 then 'demo/spare' else 'demo/model' end, n % 40 = 0,
       400 + (800 * luck)::int, 850, 50
  from visit, generate_series(1, 4) k order by n, k;

insert into data.message (id, conversation_id, turn_id, role, content, token_count, created_at)
overriding system value
select 8 * n - 8 + k, n, 4 * n - 4 + (k + 1) / 2,
       case k % 2 when 1 then 'user' else 'assistant' end,
       case when k % 2 = 0 then 'Thank you for writing. Here is what I could find out for you.'
            else coalesce(said[(k + 1) / 2], issue) end,
       15, at + (k - 1) * interval '30 s'
  from visit, generate_series(1, 8) k order by n, k;

insert into data.tool_call (turn_id, position, tool, input, result, output, latency_ms, started_at)
select 4 * n - 4 + k, 1,
       case when k = 4 and n % 5 > 0 then 'create_ticket'
            else (array['search_faq', 'check_order_status', 'get_product_info'])[1 + n % 3] end,
       '{}', '{}', 'Done.', 2, at + (k - 1) * interval '1 min'
  from visit, unnest(array[1, 4]) k order by n, k;

insert into data.ticket (id, conversation_id, live_conversation_id, turn_id, issue, priority, status,
                         email, product_id, assignee_id, tags, rating, rated_at, created_at,
                         updated_at, due_at, overdue_at, first_response_at, resolved_at)
select ticket_id, n, n, 4 * n, issue, priority, status, format('buyer%s@example.com', n % 60000),
       product_id, case when status <> 'open' or luck < 0.2 then staff_id end,
       case n % 20 when 1 then '{carrier}' when 2 then '{billing}' else '{}' end::text[],
       case when is_done and n % 3 = 0 then 5 - (4 * luck ^ 3)::int end,
       case when is_done and n % 3 = 0 then least(at + 4 * delay, now()) end, at, at, due,
       case when due < now() and (status = 'open' or at + delay > due) then due end,
       case when status <> 'open' then least(at + delay, now()) end,
       case when is_done then least(at + 3 * delay, now()) end
  from visit,
       lateral (select case when recency > 0.97 and luck < 0.4 then 'open'
                            when recency > 0.97 and luck < 0.6 then 'pending'
                            when recency > 0.8 then 'resolved' else 'closed' end as status,
                       at + make_interval(hours => internal.response_hours(priority)) as due) s,
       lateral (select status in ('resolved', 'closed') as is_done) d
 where n % 5 > 0;

insert into data.ticket_reply (ticket_id, kind, staff_id, author, body, created_at)
select id, 'staff', assignee_id, 'Demo colleague', 'We are sending a new one.', first_response_at
  from data.ticket where first_response_at is not null;

insert into data.ticket_words (ticket_id, created_at, words)
select t.id, t.created_at, internal.search_words(concat_ws(' ', t.id, t.email, t.tags, t.issue, v.said))
  from data.ticket t join visit v on v.n = t.conversation_id;

insert into data.escalation (id, conversation_id, reason, status, claimed_by, created_at, queued_at,
                             queued_position, claimed_at, ended_at)
select replace(ticket_id, 'TKT', 'ESC'), n, issue, 'released', staff_id, at, at, 1,
       at + luck * interval '3 min', at + '4 min'
  from visit where n % 12 = 0;

insert into data.answer_rating (message_id, conversation_id, helpful, created_at)
select 8 * n, n, luck < 0.8, at + '4 min' from visit where n % 10 = 0;

insert into data.fact_catch (turn_id, model, kind, text, caught_at)
select 4 * n, 'demo/model', 'money', '$999', at + '3 min' from visit where n % 25 = 1;

-- This history was written behind the tally's back.
update data.tally set until = '-infinity';
select timer.tally_turns();

select setval(pg_get_serial_sequence('data.conversation', 'id'), max(n)),
       setval(pg_get_serial_sequence('data.turn', 'id'), 4 * max(n)),
       setval(pg_get_serial_sequence('data.message', 'id'), 8 * max(n))
  from visit;
