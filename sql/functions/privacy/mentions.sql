-- Text that is not surely an erased customer's own is kept, less her address, name, street and phone
-- numbers.

create or replace function internal.scrub(p_text text, p_pattern text)
returns text
language sql immutable
as $$
    select regexp_replace(p_text, p_pattern, '[erased]', 'gi');
$$;

create or replace function internal.scrub(p_json jsonb, p_pattern text)
returns jsonb
language plpgsql immutable
as $$
begin
    return case jsonb_typeof(p_json)
        when 'string' then to_jsonb(internal.scrub(p_json #>> '{}', p_pattern))
        when 'array' then (select coalesce(jsonb_agg(internal.scrub(value, p_pattern)), '[]')
                             from jsonb_array_elements(p_json))
        when 'object' then (select coalesce(jsonb_object_agg(key, internal.scrub(value, p_pattern)), '{}')
                              from jsonb_each(p_json))
        else p_json end;
end;
$$;

-- Other customers with the same name or street. Their own records keep those words.
create or replace function internal.namesakes(p data.person)
returns data.person
language sql stable
as $$
    with theirs as (
        select email, array_agg(id) as orders
          from data.customer_order, internal.name_pattern(p.orders) names
         where names is not null and id <> all (p.orders)
           and concat_ws(' | | ', customer_name, shipping_address) ~* names
         group by email limit 100)
    select internal.person_of(
        null, array(select unnest(internal.conversations_of(email, orders)) from theirs), '{}');
$$;

-- The columns that may hold words: all text and JSON in a table whose rows belong to a
-- conversation, a turn, a ticket or an order. So a new table is covered without being listed.
create or replace function internal.worded_tables()
returns table (name regclass, link name, columns name[], json_columns name[])
language sql stable
as $$
    select c.oid::regclass, l.attname, array_agg(a.attname),
           array_agg(a.attname) filter (where a.atttypid = 'jsonb'::regtype)
      from pg_class c,
           lateral (select attname from pg_attribute
                     where attrelid = c.oid
                       and attname in ('conversation_id', 'turn_id', 'ticket_id', 'order_id')
                     order by attname = 'order_id', attname limit 1) l,
           pg_attribute a
     where c.relnamespace = 'data'::regnamespace and c.relkind = 'r' and a.attrelid = c.oid
       and a.atttypid in ('text'::regtype, 'jsonb'::regtype) and a.attgenerated = ''
       and a.attname !~ '(^|_)id$' and not a.attisdropped
     group by c.oid, l.attname;
$$;

-- `p_hers_alone` is the part of her pattern that no namesake shares.
create or replace function internal.scrub_mentions(
    p data.person, p_namesakes data.person, p_hers_alone text)
returns void
language plpgsql set jit = off
as $$
declare
    t record;
    v_pattern text;
    v_links text[];
    v_tickets text[] := '{}';
begin
    for t in select * from internal.worded_tables() loop
        v_pattern := case t.link
            when 'conversation_id' then 'case when conversation_id = any (($2).conversations)'
            when 'turn_id' then 'case when turn_id = any (($2).turns)'
            when 'ticket_id' then 'case when ticket_id = any (($2).tickets)'
            else 'case when false' end || ' then $3 else ($1).pattern end';
        -- One column with the "C" collation would make the whole match blind to letters past ASCII.
        execute format(
            'with scrubbed as (update %s set %s '
            'where %s and concat_ws('' '', %s) collate "default" ~* %s returning %I) '
            'select array(select distinct %6$I::text from scrubbed)',
            t.name,
            -- A colleague may have her name too.
            (select string_agg(format('%I = internal.scrub(%1$I, %s)', c,
                                      case c when 'author' then '$3' else v_pattern end), ', ')
               from unnest(t.columns) c),
            case t.link when 'order_id' then 'order_id = any (($1).orders)' else 'true' end,
            -- In JSON's text, a line break would hide the start of a word.
            (select string_agg(format(case when c = any (t.json_columns)
                                           then $f$replace(%I::text, '\n', ' ')$f$ else '%I' end, c), ', ')
               from unnest(t.columns) c),
            v_pattern, t.link)
           into v_links using p, p_namesakes, p_hers_alone;
        if t.link = 'ticket_id' then
            v_tickets := v_tickets || v_links;
        elsif t.link = 'conversation_id' then
            v_tickets := v_tickets || array(
                select id from data.ticket where conversation_id = any (v_links::bigint[])
                union select k.id from unnest(v_links) chat, internal.chat_tickets(chat::bigint) k);
        end if;
    end loop;

    update data.ticket_words w
       set words = internal.search_words(left(concat_ws(
               ' ', k.id, k.email, array_to_string(k.tags, ' '), k.issue,
               internal.customer_text(k.conversation_id),
               (select string_agg(e ->> 'body', ' ')
                  from jsonb_array_elements(internal.ticket_thread(k)) e)), 100000))
      from data.ticket k
     where w.ticket_id = k.id
       and k.id = any (v_tickets || array(select merged_into::text from data.ticket
                                           where id = any (v_tickets || p.tickets)));
end;
$$;
