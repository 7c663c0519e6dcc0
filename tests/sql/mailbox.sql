-- A round of reading, or a delivery, that ends after the owner has changed the account.
select no_plan();
select admin.add_token('Ola', 'owner', 'ola');

create function pg_temp.save(p_password text) returns jsonb language sql
return staff.save_mailbox('ola', jsonb_build_object(
    'address', 'help@shop.test', 'imap_url', 'imaps://imap.shop.test',
    'smtp_url', 'smtps://smtp.shop.test', 'password', p_password));
create function pg_temp.claim() returns timestamptz language sql
return (jobs.claim_mailbox(false) ->> 'due_at')::timestamptz;
create temp view standing as
select extract(epoch from due_at - now())::int as wait, read_error,
       (select count(*)::int from data.standing_alert) as alerts
  from data.mailbox;

select pg_temp.save('wrong');
select jobs.release_mailbox(pg_temp.claim(), 0, false, 'Refused.', true);
select results_eq('table standing', $$values (300, 'Refused.', 1)$$, 'a refusal is told and rests');

select pg_temp.save('right');
select jobs.release_mailbox(pg_temp.claim(), 0, true, null, false);
select results_eq('table standing', 'values (10, null::text, 0)', 'a good round ends that');

select pg_temp.save('wrong');
select pg_temp.claim() as claim \gset
select pg_temp.save('right');
select jobs.release_mailbox(:'claim', 0, false, 'Refused.', true);
select results_eq('table standing', 'values (0, null::text, 0)',
                  'the old password''s refusal does not hold up the new one');

select pg_temp.claim() as claim \gset
select staff.disconnect_mailbox('ola');
select jobs.release_mailbox(:'claim', 0, false, 'Refused.', true);
select results_eq('table standing', 'values (0, null::text, 0)',
                  'nor does it alert of a mailbox that is disconnected');

create function pg_temp.send() returns bigint language sql as $$
    select internal.queue_mail('ada@example.com', 'Hello', 'Hello');
    select (jobs.claim_deliveries(false) #>> '{deliveries,0,id}')::bigint;
$$;

select pg_temp.save('wrong');
select pg_temp.send() as mail \gset
select pg_temp.save('right');
select jobs.settle_delivery(:mail, 'account', 'Refused.');
select is(paused_until, null, 'the old password''s refusal pauses no mail') from data.mailbox;

select jobs.settle_delivery(pg_temp.send(), 'account', 'Refused.');
select is(paused_until, now() + '5 minutes', 'the new one''s does') from data.mailbox;

select * from finish();
