-- The team's saved replies, and the blanks in them, such as {first_name}.

-- What each blank stands for; null where that is not known. An order's facts are given only to its
-- own address or to whoever has proved it. Anyone can type an address into a chat, so there the
-- customer must also have named the order.
create or replace function internal.blank_values(
    p_staff bigint, p_conversation bigint, t data.ticket)
returns jsonb
language plpgsql stable
as $$
declare
    c data.conversation := (select x from data.conversation x where id = p_conversation);
    v_named bigint := coalesce(t.order_id, internal.mentioned_order(internal.customer_text(c.id)));
    v_email text := coalesce(c.proven_email, case when t.channel <> 'chat' then t.email end);
    o data.customer_order;
    v_name text;
begin
    select * into o from data.customer_order
     where id = coalesce(v_named, (select min(id) from data.customer_order
                                    where email = v_email and placed_at > now() - interval '60 days'
                                   having count(*) = 1))
       and email in (coalesce(t.email, c.email), v_email);
    v_name := coalesce(o.customer_name, (
        select customer_name from data.customer_order where email = v_email
         order by placed_at desc nulls last limit 1), (
        select writer_name from data.received_mail
         where ticket_id = t.id and writer = t.email and writer_name !~ '@' order by id limit 1));
    return (
        select jsonb_build_object(
            'name', v_name,
            -- A name may be written "Quimby, Zelda", or begin with a title.
            'first_name', substring(regexp_replace(v_name, '^.*,\s*|^(mrs?|ms|miss|dr)\.?\s+', '', 'i')
                                    from '\S+'),
            'order', o.number,
            'tracking_number', string_agg(s.tracking_number, ', ' order by s.tracking_number),
            'tracking_link', string_agg(s.tracking_url, ' ' order by s.tracking_number),
            'ticket', t.id, 'my_name', internal.staff_name(p_staff),
            'shop', (select name from data.shop))
          from data.shipment s where s.order_id = o.id);
end;
$$;

-- Fills in the blanks that have a value, in one pass, and names those that have none.
create or replace function internal.fill_blanks(
    p_body text, p_values jsonb, out text text, out missing text[])
language sql immutable
as $$
    select string_agg(coalesce(p_values ->> lower(part[2]), part[1]), '' order by n),
           coalesce(array_agg(distinct part[1]) filter (where p_values -> lower(part[2]) = 'null'),
                    '{}')
      from regexp_matches(p_body, '(\{\{?\s*(\w+)\s*\}\}?|\{|[^{]+)', 'g')
           with ordinality parts (part, n);
$$;

-- With the id of a ticket or of a live chat, each reply also has its `text` for that customer.
create or replace function staff.list_saved_replies(p_session text, p_for text default null)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    e data.escalation := (select x from data.escalation x where id = p_for);
    t data.ticket := (select x from data.ticket x where id = coalesce(e.ticket_id, p_for));
    v_values jsonb := internal.blank_values(v_staff, coalesce(e.conversation_id, t.conversation_id), t);
begin
    return jsonb_build_object('replies', array(
        select to_jsonb(r) || case when p_for is null then '{}' else to_jsonb(filled) end
          from data.saved_reply r, internal.fill_blanks(r.body, v_values) filled
         order by lower(title), id));
end;
$$;

-- With no id, adds one.
create or replace function staff.save_reply(p_session text, p_id bigint, p_title text, p_body text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform internal.require_staff(p_session);
    if p_id is null then
        insert into data.saved_reply (title, body) values (btrim(p_title), p_body);
    else
        update data.saved_reply set title = btrim(p_title), body = p_body where id = p_id;
    end if;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such saved reply.';
    end if;
    return staff.list_saved_replies(p_session);
end;
$$;

create or replace function staff.delete_saved_reply(p_session text, p_id bigint)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_staff(p_session);
    delete from data.saved_reply where id = p_id;
    select staff.list_saved_replies(p_session);
$$;
