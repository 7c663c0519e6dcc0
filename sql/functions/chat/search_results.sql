-- All that SQL knows of a search's stored result, whose keys fcgi-app/agent/search/finding.h
-- describes. These run only after the turn: for a review, a rating, a report or an erasure.

create or replace function internal.is_search(p_result jsonb)
returns boolean
language sql immutable
as $$
    select p_result ? 'sureness';
$$;

-- Null for the result of any other tool.
create or replace function internal.found_answer(p_result jsonb)
returns boolean
language sql immutable
as $$
    select p_result -> 'confident' = 'true';
$$;

create or replace function internal.is_unsure(p_result jsonb)
returns boolean
language sql immutable
as $$
    select p_result -> 'confident' = 'false' or p_result ->> 'sureness' <> 'sure';
$$;

-- What an erasure keeps of a result: enough for the reports, and none of the customer's words.
create or replace function internal.erased_result(p_result jsonb)
returns jsonb
language sql immutable
as $$
    select jsonb_strip_nulls(jsonb_build_object(
               'confident', p_result -> 'confident', 'products', p_result -> 'products',
               'error', case when p_result ? 'error' then '[erased]' end));
$$;

-- The FAQ entries, pages, products and orders that a turn's tools gave.
create or replace function internal.answer_sources(p_turn bigint)
returns jsonb
language sql stable
as $$
    select coalesce(jsonb_agg(distinct jsonb_strip_nulls(source)), '[]')
      from data.tool_call c, lateral (
           select jsonb_build_object(
                      'kind', case when p ? 'entry' then 'faq' else 'page' end, 'id', p -> 'entry',
                      'title', concat_ws(': ', p ->> 'source', nullif(p ->> 'heading', p ->> 'source')),
                      'url', p -> 'url')
             from jsonb_path_query(jsonb_strip_nulls(c.result), '$.passages[*]') p
            where c.result ->> 'sureness' <> 'none'
           union all -- As 0.1.0 stored it.
           select jsonb_build_object('kind', 'faq', 'id', e -> 'id', 'title', e -> 'question')
             from jsonb_path_query(c.result, '$ ? (@.confident == true).results[0]') e
           union all
           select jsonb_build_object('kind', 'product', 'id', min(p ->> 'id'),
                                     'title', coalesce(p ->> 'family', p ->> 'name'))
             from jsonb_path_query(c.result, '$.products[*]') p
            group by coalesce(p ->> 'family', p ->> 'name')
           union all
           select jsonb_build_object('kind', 'order', 'id', id::text, 'title', number)
             from data.customer_order
            where id = (select internal.find_order(c.result ->> 'order') where c.result ? 'order')
      ) found (source)
     where c.turn_id = p_turn;
$$;
