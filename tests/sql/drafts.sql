-- A draft whose mail is erased while the agent works on it.
select no_plan();
select admin.add_token('Ola', 'owner', 'ola');

select internal.receive_mail('{
    "id": "<1@example.com>", "from": "zelda@example.com", "sender": "zelda@example.com", "cc": [],
    "subject": "Late", "text": "Where is my okapi?", "new_text": "Where is my okapi?",
    "is_direct": true, "references": [], "files": [], "original": ""}');
select jobs.claim_draft() ->> 'session' as claim \gset
select staff.erase_customer('ola', 'zelda@example.com', '[]');
select agent.begin_turn(:'claim', 'Where is my okapi?', null, null, null, 0) is null;
select jobs.finish_draft(:'claim', 'other', null, null, 0);
select is_empty($$select from data.message where content ~ 'okapi'$$,
                'the rehearsal leaves none of her words');

select * from finish();
