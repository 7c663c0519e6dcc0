-- Loading the FAQ.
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

select is(pg_temp.load('[{"question": "Tea?", "answer": "Yes."}]', true) -> 'removed', '1',
          'replacing removes what the list lacks');

select * from finish();
