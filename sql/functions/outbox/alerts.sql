-- What staff are told when they are not at the console: at once, in a digest, or never.

-- `pace` is the default. Chat webhooks get the kinds that are at once by default.
create or replace function internal.alert_kinds()
returns table (kind text, pace text, for_owners boolean)
language sql immutable
as $$
    values ('chat', 'at_once', false), ('request', 'at_once', false), ('urgent', 'at_once', false),
           ('connection', 'at_once', true), ('ticket', 'digest', false),
           ('overdue', 'digest', false);
$$;

create or replace function internal.alert_pace(m data.staff_member, p_kind text)
returns text
language sql stable
as $$
    select coalesce((select pace from data.alert_choice where staff_id = m.id and kind = p_kind),
                    case when k.for_owners and m.role <> 'owner' then 'never' else k.pace end)
      from internal.alert_kinds() k where k.kind = p_kind;
$$;

-- Tells the team, or only the assignee of `p_ticket` if that one can be mailed. `p_title` must not
-- quote a customer; `p_text` may. `p_link` is a path, such as /staff#/approvals.
-- With a key, it is told once, and a broken connection shows in the console, until
-- internal.clear_alert is called with that key.
create or replace function internal.raise_alert(
    p_kind text, p_title text, p_text text, p_link text, p_key text default null,
    p_ticket text default null)
returns void
language plpgsql
as $$
declare
    m data.staff_member;
    v_pace text;
begin
    if p_key is not null then
        insert into data.standing_alert (key, kind, title, detail, link)
        values (p_key, p_kind, p_title, case when p_kind = 'connection' then p_text end, p_link)
            on conflict do nothing;
        if not found then
            return;
        end if;
    end if;

    if (select pace from internal.alert_kinds() where kind = p_kind) = 'at_once'
       and exists (select from data.webhook_endpoint where 'alert' = any (topics))
       and internal.allow('alert hooks ' || p_kind, 30, '1 hour') then
        perform internal.enqueue('alert.' || p_kind, jsonb_build_object(
            'title', p_title, 'text', left(p_text, 500), 'link', p_link));
    end if;

    for m in
        select s.* from data.staff_member s, data.shop
         where shop.sends_mail and s.is_active and s.email is not null
           and s.id = coalesce((select a.id from data.ticket t
                                  join data.staff_member a on a.id = t.assignee_id
                                 where t.id = p_ticket and a.is_active and a.email is not null), s.id)
           -- Whoever is at the console sees an ordinary ticket arrive.
           and (p_kind <> 'ticket' or coalesce(s.online_until < now(), true))
         order by s.id
    loop
        v_pace := internal.alert_pace(m, p_kind);
        if v_pace = 'at_once' and internal.allow(format('alerts %s %s', m.id, p_kind), 10, '1 hour')
        then
            perform internal.queue_mail(
                m.email, p_title,
                concat_ws(E'\n\n', left(p_text, 2000), 'See to it in the console, not by mail:'),
                p_link => p_link, p_is_fleeting => true);
        elsif v_pace <> 'never' then
            insert into data.digest_line (staff_id, title, ticket_id, alert_key)
            values (m.id, p_title, p_ticket, p_key);
        end if;
    end loop;
end;
$$;

create or replace function internal.clear_alert(p_key text)
returns void
language sql
as $$
    delete from data.standing_alert where key = p_key;
$$;

-- For the console's banner.
create or replace function internal.broken_connections()
returns jsonb
language sql stable
as $$
    select coalesce(jsonb_agg(jsonb_build_object('title', title, 'text', detail, 'link', link)
                              order by raised_at), '[]')
      from data.standing_alert where kind = 'connection';
$$;

create or replace function internal.alert_of_chat()
returns trigger
language plpgsql
as $$
begin
    if new.status = 'waiting' and old.status is distinct from 'waiting' then
        perform internal.raise_alert('chat', format('A customer is waiting in the chat (%s)', new.id),
                                     null, '/staff#/chats/' || new.id);
    elsif new.status = 'ticketed' and tg_op = 'INSERT' then
        perform internal.raise_alert(
            'chat', format('A customer asked for a person while nobody was online (%s)', new.id),
            null, coalesce('/staff#/inbox/' || new.ticket_id, '/staff#/inbox'));
    end if;
    return null;
end;
$$;

create or replace trigger alert after insert or update of status on data.escalation
    for each row execute function internal.alert_of_chat();

-- A cancellation or a new address must be seen before the order ships. A return can wait.
create or replace function internal.alert_of_request()
returns trigger
language plpgsql
as $$
begin
    perform internal.raise_alert(
        case when new.change = 'return' then 'ticket' else 'request' end,
        format('A customer asks to %s order %s',
               case new.change when 'address' then 'change the address of'
                               when 'return' then 'return items from' else new.change end, number),
        'It waits for approval.', '/staff#/approvals')
       from data.customer_order where id = new.order_id;
    return null;
end;
$$;

create or replace trigger alert after update of proposal_id on data.order_request
    for each row when (old.proposal_id is null and new.proposal_id is not null)
    execute function internal.alert_of_request();

-- An hour after a colleague's oldest line, one mail lists those that still need someone.
create or replace function timer.send_digests()
returns void
language sql
as $$
    with due as (
        delete from data.digest_line
         where staff_id in (select staff_id from data.digest_line
                             where created_at < now() - interval '1 hour')
        returning *
    ), wanted as (
        select staff_id, title, row_number() over (partition by staff_id order by min(id)) as place
          from due
         where not exists (select from data.ticket where id = ticket_id and status <> 'open')
         group by staff_id, title)
    select internal.queue_mail(
               m.email, format('Waiting at %s: %s', (select name from data.shop), count(*)),
               concat(string_agg('- ' || title, E'\n' order by place) filter (where place <= 50),
                      E'\n- and ' || nullif(greatest(count(*) - 50, 0), 0) || ' more',
                      E'\n\nSee to them in the console, not by mail:'),
               p_link => '/staff#/inbox', p_is_fleeting => true)
      from wanted join data.staff_member m on m.id = staff_id
     where m.is_active and m.email is not null
     group by m.id;
$$;

create or replace function staff.get_alert_choices(p_session text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
begin
    return jsonb_build_object(
        'sends_mail', (select sends_mail from data.shop),
        'alerts', (select jsonb_object_agg(k.kind, internal.alert_pace(m, k.kind))
                     from data.staff_member m, internal.alert_kinds() k where m.id = v_staff));
end;
$$;

create or replace function staff.choose_alert(p_session text, p_kind text, p_pace text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
begin
    perform internal.require_one_of('kind', p_kind,
                                    variadic array(select kind from internal.alert_kinds()));
    perform internal.require_one_of('pace', p_pace, 'at_once', 'digest', 'never');
    insert into data.alert_choice values (v_staff, p_kind, p_pace)
        on conflict (staff_id, kind) do update set pace = excluded.pace;
    return staff.get_alert_choices(p_session);
end;
$$;
