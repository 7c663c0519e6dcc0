-- Loading the FAQ, and when an embedding goes stale.
select no_plan();

create function pg_temp.load(p_entries jsonb, p_replace boolean default false) returns jsonb
language sql as $$ select internal.import_faq(p_entries, p_replace, false) $$;

select is(pg_temp.load('[{"question": "Tea?", "answer": "Yes."},
                         {"id": 7, "question": "Cake?", "answer": "No.",
                          "examples": [" pie ", "", "pie", "tart"]}]', true) -> 'added',
          '2', 'an id, keywords and examples are optional');
select is((select examples from data.faq_entry where id = '7'), '{pie,tart}',
          'examples are trimmed, and blanks and repeats dropped');
select is(pg_temp.load('[{"question": "Tea?", "answer": "Yes."}]'),
          '{"added": 0, "updated": 0, "removed": 0, "unchanged": 1}', 'loading again changes nothing');
select is(pg_temp.load('[{"question": "tea?", "answer": "Green."}]') -> 'updated', '1',
          'an entry with no id is known by its question');

select throws_ok($$ select pg_temp.load('[{"question": "A", "answer": "B"}, {"question": "C"}]') $$,
                 'PT400', 'Entry 2 has no answer.');
select throws_ok($$ select pg_temp.load('[{"question": "A", "answer": "B", "examples": [{}]}]') $$,
                 'PT400', 'Entry 1: examples must be a list of texts.');
select throws_ok($$ select pg_temp.load('[{"id": "a", "question": "A", "answer": "B"},
                                          {"id": "a", "question": "C", "answer": "D"}]') $$,
                 'PT400', null, 'two entries cannot share an id');

select jobs.store_embeddings('m', '[{"id": "7", "revision": 9, "vector": "AQI="}]');
select is_empty('select from data.faq_embedding', 'an embedding of another revision is dropped');
select jobs.store_embeddings('m', '[{"id": "7", "revision": 1, "vector": "AQI="}]');
update data.faq_entry set answer = 'Sometimes.' where id = '7';
select isnt_empty('select 1 from data.faq_embedding', 'a new answer keeps the embedding');
update data.faq_entry set examples = '{bun}' where id = '7';
select is_empty('select 1 from data.faq_embedding', 'new examples do not');

select ok(not common.faq((select faq_version from data.shop), null) ? 'entries',
          'a worker that is up to date is sent no entries');
select is(pg_temp.load('[{"question": "Tea?", "answer": "Yes."}]', true) -> 'removed', '1',
          'replacing removes what the list lacks');

select * from finish();
