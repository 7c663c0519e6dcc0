-- Time as counted in opening hours. In 2030 Berlin's clocks change on 31 March and 27 October.
select no_plan();

create function pg_temp.due(p_from timestamptz, p_hours numeric) returns timestamptz language sql
return internal.after_open_time(p_from, p_hours * interval '1 hour');

update data.shop set time_zone = 'Europe/Berlin';
select is(pg_temp.due('2030-03-30 12:00Z', 72), '2030-04-02 12:00Z',
          'with no hours set every hour counts, across a change of the clocks too');
select is(internal.next_opening(), null, 'and the shop is open now');

insert into data.closed_day values ('2030-01-08');
select is(pg_temp.due('2030-01-07 23:00+01', 2), '2030-01-09 01:00+01',
          'a closed day holds even with no hours set');
delete from data.closed_day;

insert into data.opening_hours select day, '09:00', '17:00' from generate_series(1, 5) day;
select is(pg_temp.due(start, hours), due, about) from (values
    ('2030-01-07 10:00+01'::timestamptz, 2, '2030-01-07 12:00+01'::timestamptz, 'within a day'),
    ('2030-01-07 06:00+01', 8, '2030-01-07 17:00+01', 'before opening, due at closing time'),
    ('2030-01-07 17:00+01', 0, '2030-01-08 09:00+01', 'at closing time, next open tomorrow'),
    ('2030-01-11 16:00+01', 2, '2030-01-14 10:00+01', 'over a weekend'),
    ('2030-01-07 09:00+01', 72, '2030-01-17 17:00+01', 'nine working days'),
    ('2030-03-29 16:00+01', 2, '2030-04-01 10:00+02', 'into summer time'),
    ('2030-10-25 16:00+02', 2, '2030-10-28 10:00+01', 'out of summer time')
) cases (start, hours, due, about);

insert into data.closed_day values ('2030-01-14');
select is(pg_temp.due('2030-01-11 16:00+01', 2), '2030-01-15 10:00+01', 'a closed day is skipped');

insert into data.opening_hours values (2, '16:00', '18:00'), (2, '19:00', '21:00');
select is(pg_temp.due('2030-01-08 15:00+01', 4), '2030-01-08 20:00+01',
          'an overlap counts once, and a break not at all');

delete from data.opening_hours;
insert into data.opening_hours values (6, '22:00', '06:00');
select is(pg_temp.due('2030-01-06 01:00+01', 2), '2030-01-06 03:00+01',
          'a period runs past midnight');
select is(pg_temp.due('2030-03-30 22:00+01', 8), '2030-04-06 23:00+02',
          'the night on which the clocks go forward has seven hours');

select setseed(0.25);
select is_empty($$
    select * from (select '2030-03-01Z'::timestamptz
                          + floor(random() * 2e7) * interval '1 s' as start,
                          floor(random() * 20)::int as a, 1 + floor(random() * 20)::int as b
                     from generate_series(1, 50)) cases
     where pg_temp.due(pg_temp.due(start, a), b) <> pg_temp.due(start, a + b)
$$, 'counting in two steps ends where counting in one does');

select * from finish();
