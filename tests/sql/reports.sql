-- The sums in `report`, on tickets whose times are known.
select no_plan();

-- Ten urgent tickets of one morning. The nth is answered in n half hours and resolved in n days.
select internal.open_ticket(internal.open_conversation(gen_random_uuid()), n::text, 'urgent')
  from generate_series(1, 10) n;
update data.ticket set status = 'resolved';
update data.ticket
   set created_at = '2020-03-02 09:00Z', due_at = '2020-03-02 11:00Z',
       first_response_at = timestamptz '2020-03-02 09:00Z' + issue::int * interval '30 min',
       resolved_at = timestamptz '2020-03-02 09:00Z' + issue::int * interval '24 h';

select results_eq(
    $$select priority, tickets::int, sla_breaches::int, first_response_p50_seconds::int / 60,
             first_response_p90_seconds::int / 60, resolution_p50_seconds::int / 86400,
             resolution_p90_seconds::int / 86400
        from report.response_times where month = '2020-03-01'$$,
    $$values ('all', 10, 6, 150, 270, 5, 9), ('urgent', 10, 6, 150, 270, 5, 9)$$,
    'percentiles, by priority and for all');
select results_eq('select late_seconds::int / 60 from report.sla_breaches order by 1',
                  array[30, 60, 90, 120, 150, 180], 'an answer on the dot is not late');
select results_eq(
    $$select tickets_opened::int, tickets_resolved::int from report.daily_volume
       where day in ('2020-03-02', '2020-03-03', '2020-04-01') order by day$$,
    'values (10, 0), (0, 1), (0, 0)', 'a resolution counts on its own day, and a quiet day has a row');

select admin.add_token('Kim', 'staff', 'kim');
select is(staff.ticket_dashboard('kim', '{"to": "2020-03-02", "days": "1"}')::jsonb
          -> 'first_response_seconds', '[9000, 16200]', 'the dashboard agrees');

update data.ticket set status = 'open', first_response_at = null where issue::int <= 4;
update data.ticket set status = 'pending' where issue = '5';
update data.ticket
   set created_at = now() - (array['23 h', '24 h', '72 h', '719 h', '720 h'])[issue::int]::interval
 where issue::int <= 5;
select results_eq('select open::int, pending::int, overdue::int from report.backlog',
                  'values (1, 0, 1), (1, 0, 1), (1, 0, 1), (1, 0, 1), (0, 1, 0)',
                  'each unresolved ticket is in one band of age');

select * from finish();
