-- The rules of tickets and hand-offs that depend on the clock or must hold from psql too.
select no_plan();

create function pg_temp.chat() returns bigint language sql
return internal.open_conversation(gen_random_uuid());
select admin.add_token('Kim', 'staff', 'kim');

select internal.open_ticket(pg_temp.chat(), priority, priority)
  from unnest(array['low', 'medium', 'high', 'urgent']) priority;
select results_eq('select due_at - created_at from data.ticket order by 1',
                  array['2 h', '8 h', '24 h', '72 h']::interval[], 'each priority has its hours');

update data.ticket set priority = 'urgent' where issue = 'low';
select is(due_at - created_at, '2 h', 'a new priority moves the due time')
  from data.ticket where issue = 'low';

update data.ticket set status = 'resolved' where issue in ('low', 'medium');
update data.ticket set status = 'open' where issue = 'low';
select results_eq('select issue from report.tickets where resolved_at is not null', array['medium'],
                  'resolved_at follows the status');

select staff.reply_to_ticket('kim', id, 'On it', 'open', null)
  from data.ticket where issue = 'high';
update data.ticket set due_at = now() - interval '1 s';
update data.ticket set overdue_at = now() - interval '1 h' where issue = 'urgent';
select timer.mark_overdue_tickets();
select results_eq('select issue from data.ticket where overdue_at = now()', array['low'],
                  'only an unanswered, unresolved ticket becomes overdue, and only once');

select internal.open_ticket(pg_temp.chat(), issue) from unnest(array[
    'The AudioMax Pro crackles', 'Order #482910 is damaged', 'My headphones broke',
    'It''s \ odd']) issue;
select bag_eq(
    $$select issue, order_id, product from report.tickets where issue like '% %'$$,
    $$values ('The AudioMax Pro crackles', null, 'AudioMax Pro'),
             ('Order #482910 is damaged', 'ORD-482910', 'ProBook X15'),
             ('My headphones broke', null, 'AudioMax Pro'), ('It''s \ odd', null, null)$$,
    'a ticket is linked to the order and product that it names');

select pg_temp.chat() as own, pg_temp.chat() as visit, pg_temp.chat() as ended \gset
select internal.open_ticket(:own, 'waiting') as ticket \gset
insert into data.ticket_visit values (:visit, :'ticket', false), (:ended, :'ticket', true);
create function pg_temp.reopens(p_chat bigint) returns boolean language sql as $$
    update data.ticket set status = 'pending' where issue = 'waiting';
    select internal.add_turn(c, false, 'Here it is', null) from data.conversation c where id = p_chat;
    select status = 'open' from data.ticket where issue = 'waiting';
$$;
select is(array[pg_temp.reopens(:own), pg_temp.reopens(:visit), pg_temp.reopens(:ended)], '{t,t,f}',
          'a message reaches a ticket from its own chat, and from its link until that ends');

-- Hand-offs.
set local time zone 'UTC'; -- the shop's, whatever the machine's
insert into data.closed_day values (current_date);
select alike(internal.escalate(pg_temp.chat(), 'closed') ->> 'notice',
             '%We open again on ' || to_char(current_date + 1, 'FMDay') || '%',
             'a closed shop says when it opens');
delete from data.closed_day;

select staff.set_presence('kim', true);
select is(internal.escalate(pg_temp.chat(), reason) -> 'wait_minutes', 'null',
          'with no history there is no estimate')
  from unnest(array['forgotten', 'fresh', 'answered', 'abandoned']) reason;
select staff.reply_to_escalation('kim', id, 'Hello') from data.escalation
 where reason in ('answered', 'abandoned');
select internal.post_message(conversation_id, 'user', 'Still there?') from data.escalation
 where reason = 'abandoned';
update data.escalation set queued_at = queued_at - interval '11 min',
                           attended_at = attended_at - interval '11 min'
 where reason <> 'fresh';

select timer.expire_escalations();
select bag_eq($$select reason from data.escalation where status = 'claimed'$$,
              array['answered', 'abandoned'], 'a colleague who is online keeps a quiet chat');
update data.staff_member set online_until = now() - interval '1 s';
select is(internal.anyone_online(), false, 'presence expires');
select timer.expire_escalations(), timer.expire_escalations();
select bag_eq($$
    select reason, status, ticket_id is not null, handed_off,
           (select count(*)::int from data.message where conversation_id = c.id and role = 'system')
      from data.escalation join data.conversation c on c.id = conversation_id
     where reason <> 'closed'
$$, $$values ('forgotten', 'ticketed', true, false, 1), ('fresh', 'waiting', false, true, 0),
             ('answered', 'released', false, false, 1), ('abandoned', 'ticketed', true, false, 1)
$$, 'whoever is left without an answer gets a ticket and one notice');

delete from data.escalation;
insert into data.escalation
    (id, conversation_id, reason, status, queued_at, queued_position, claimed_at)
select 'ESC-' || n, pg_temp.chat(), 'past', 'released', now() - minutes * interval '1 min', 2, now()
  from unnest(array[2, 4, 4, 4, 50]) with ordinality waits (minutes, n);
select is(internal.wait_minutes(3), 6,
          'the estimate is the median wait for one place, times the place');

select * from finish();
