-- Finding one customer in the shop's data, for an export or an erasure.
--
-- A data.person names what is surely hers. Its `pattern` matches her address, full name, street and
-- phone numbers, wherever they stand. What only may be hers is listed for the owner to decide.

-- For each Latin letter, a pattern that matches it with any accent.
create or replace function internal.letter_patterns()
returns jsonb
language sql immutable
as $$
    select jsonb_object_agg(letter, '[' || letter || forms || ']')
      from (select letter, string_agg(distinct form, '')
              from (select generate_series(x'C0'::int, x'24F'::int)
                    union all select generate_series(x'1E00'::int, x'1EFF'::int)) codes (code),
                   lower(chr(code)) form, internal.fold(form) letter
             where letter ~ '^[a-z]$' group by letter) latin (letter, forms);
$$;

-- Matches the text as whole words, however they are spaced, and with or without accents.
create or replace function internal.words_pattern(p_text text)
returns text
language plpgsql immutable strict
as $$
begin
    return concat('\m', (
        select string_agg(coalesce(internal.letter_patterns() ->> internal.fold(sign),
                                   replace(sign, ' ', '\W{1,3}')), '' order by n)
          from string_to_table(btrim(regexp_replace(p_text, '\W+', ' ', 'g')), null)
               with ordinality signs (sign, n)), '\M');
end;
$$;

create or replace function internal.address_pattern(p_email text)
returns text
language sql immutable strict
as $$
    select '(?<![\w.%+-])' || regexp_replace(p_email, '\W', '\\\&', 'g') || '(?!\.?[\w-])';
$$;

-- Her full names and streets. These can be somebody else's too.
create or replace function internal.name_pattern(p_orders bigint[])
returns text
language sql stable
as $$
    select string_agg(distinct internal.words_pattern(clue), '|')
      from (select customer_name from data.customer_order
             where id = any (p_orders) and customer_name ~ '\w\w\W+\w'
            union
            select (select line from regexp_split_to_table(address, '\s*[,\n]\s*') line
                     where line ~ '\d' and line ~ '[[:alpha:]]{3}' and length(line) >= 8
                       and line !~* '^(flat|apt|apartment|unit|suite|floor)\W+\w+$' limit 1)
              from (select shipping_address from data.customer_order where id = any (p_orders)
                    union select address from data.order_request where order_id = any (p_orders)
                   ) addresses (address)) clues (clue);
$$;

-- The phone numbers in what she wrote and on her orders, however they are spaced and with any
-- country code. A date, an order's number and a number that the shop publishes are none.
create or replace function internal.phone_pattern(p_conversations bigint[], p_orders bigint[])
returns text
language sql stable
as $$
    select string_agg(distinct '(\+?\(?\d{1,4}[ ()./-]{0,2})?' || spaced || '(?!\d)', '|')
      from (select content from data.message
             where conversation_id = any (p_conversations) and role = 'user'
            union all
            select shipping_address from data.customer_order where id = any (p_orders)) written (text),
           regexp_matches(text, '(?<![\w#-])\d(?:[ ()./-]{0,2}\d){6,14}(?!\w)', 'g') number,
           regexp_replace(right(regexp_replace(number[1], '\D', '', 'g'), 9),
                          '(\d)(?=\d)', '\1[ ()./-]{0,2}', 'g') spaced
     where number[1] !~ '^(\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{4})\M'
       and internal.find_order(number[1]) is null
       and not exists (select from data.faq_entry where answer ~ spaced)
       and not exists (select from data.page_block b where b.text ~ spaced);
$$;

-- An address of somebody else's that a conversation has, if any.
create or replace function internal.other_address(p_conversation bigint, p_email text)
returns text
language sql stable
as $$
    select min(address)
      from (select unnest(array[email, proven_email, signed_email])
              from data.conversation where id = p_conversation
            union
            select email from data.ticket where conversation_id = p_conversation) given (address)
     where address <> p_email;
$$;

-- These conversations, with those that came before and after them in the same browser, as far as
-- one that has somebody else's address.
create or replace function internal.with_same_browser(p_conversations bigint[], p_email text)
returns bigint[]
language sql stable
as $$
    with recursive chain (id) as (
        select unnest(p_conversations)
        union
        select next.id
          from chain, lateral (select successor_id from data.conversation where id = chain.id
                               union all
                               select id from data.conversation where successor_id = chain.id) next (id)
         where next.id is not null and internal.other_address(next.id, p_email) is null)
    select array(select id from chain);
$$;

create or replace function internal.person_of(
    p_email text, p_conversations bigint[], p_orders bigint[])
returns data.person
language sql stable
as $$
    select p_email, p_conversations,
           array(select id::text from data.ticket where conversation_id = any (p_conversations)),
           array(select id from data.turn where conversation_id = any (p_conversations)),
           p_orders,
           case when p_email is not null then
               concat_ws('|', internal.address_pattern(p_email), internal.name_pattern(p_orders),
                         internal.phone_pattern(p_conversations, p_orders)) end;
$$;

-- The conversations that were given her address, or are about her orders and have no other.
create or replace function internal.conversations_of(p_email text, p_orders bigint[])
returns bigint[]
language sql stable
as $$
    select array(
        select id from data.conversation where p_email in (email, proven_email, signed_email)
        union select conversation_id from data.ticket where email = p_email
        union select conversation_id from data.stock_alert where email = p_email
        union select conversation_id from data.order_request where order_id = any (p_orders)
        union select conversation_id from data.ticket
               where order_id = any (p_orders)
                 and internal.other_address(conversation_id, p_email) is null);
$$;

-- Whether a customer who typed the address gave it as their own: alone, as "my" address, or with
-- her name, her street or a phone number. "It is a gift for ..." is none of these.
create or replace function internal.typed_as_own(p_conversation bigint, p_email text, p_orders bigint[])
returns boolean
language sql stable
as $$
    select bool_or(rest <> content)
           and (bool_or(rest <> content and rest ~* ('^(\W*\w+){0,3}\W*$|'
                    '\m(i am|i.?m|this is|me (at|on)|my (e-?mail|mail|address|account|name))\M'))
                or bool_or(rest ~* internal.name_pattern(p_orders))
                or internal.phone_pattern(array[p_conversation], '{}') is not null)
      from data.message,
           regexp_replace(content, internal.address_pattern(p_email), '', 'gi') rest
     where conversation_id = p_conversation and role = 'user';
$$;

create or replace function internal.address_hash(p_email text)
returns bytea
language sql stable
as $$
    select sha256(erasure_key || sha256(erasure_key || convert_to(lower(p_email), 'UTF8')))
      from data.shop;
$$;

-- The person with this address, and the `doubts`: chats and orders that may be hers. `p_also` holds
-- the ids of those that the owner has confirmed.
create or replace function internal.find_person(
    p_email text, p_also jsonb, out person data.person, out doubts jsonb)
language plpgsql stable set jit = off
as $$
declare
    v_orders bigint[];
    v_chats bigint[];
    v_mentions jsonb;
    v_pattern text;
    v_names text;
    v_left text[] := (select a.doubts from data.erased_address a
                       where hash = internal.address_hash(p_email));
begin
    if p_also @? '$[*] ? (@.type() != "string" || !(@ like_regex "^(chat|order):[0-9]{1,18}$"))' then
        raise sqlstate 'PT400' using message = '"also" must hold ids from the doubtful matches.';
    end if;
    v_orders := array(select id from data.customer_order where email = p_email
                      union select substr(id, 7)::bigint from jsonb_array_elements_text(p_also) id
                             where id ^@ 'order:');
    v_chats := internal.with_same_browser(internal.conversations_of(p_email, v_orders) || array(
        select substr(id, 6)::bigint from jsonb_array_elements_text(p_also) id where id ^@ 'chat:'),
        p_email);
    v_pattern := (internal.person_of(p_email, v_chats, v_orders)).pattern;
    v_names := internal.name_pattern(v_orders);

    select jsonb_object_agg(conversation_id, text) into v_mentions
      from (select id, internal.customer_text(id) from data.conversation
             where erased_at is null and id = any (array(
                   select substr(id, 6)::bigint from unnest(v_left) id where id ^@ 'chat:'))
            union all
            select conversation_id, content from data.message
             where role = 'user' and content ~* v_pattern
            union all
            select t.conversation_id, r.body
              from data.ticket_reply r join data.ticket t on t.id = r.ticket_id
             where r.body ~* v_pattern
            union all
            select m.conversation_id, m.content
              from data.ticket t join data.ticket_visit v on v.ticket_id = t.id
              join data.message m on m.conversation_id = v.conversation_id
             where t.conversation_id = any (v_chats) and m.role = 'user' and m.turn_id is not null
            union all
            select conversation_id, issue from data.ticket
             where order_id = any (v_orders) or issue ~* v_pattern) mentions (conversation_id, text)
     where conversation_id <> all (v_chats);
    person := internal.person_of(p_email, internal.with_same_browser(v_chats || array(
        select id::bigint from jsonb_object_keys(v_mentions) id
         where internal.other_address(id::bigint, p_email) is null
           and internal.typed_as_own(id::bigint, p_email, v_orders)), p_email), v_orders);

    doubts := to_jsonb(array(
        (select jsonb_build_object(
                    'id', 'chat:' || c.id, 'at', c.created_at,
                    'title', coalesce((select min(id) from data.ticket where conversation_id = c.id),
                                      'Chat'),
                    'email', internal.other_address(c.id, p_email),
                    'text', substr(m.value, greatest(regexp_instr(
                        m.value, v_pattern || '|\[erased]', 1, 1, 0, 'i') - 100, 1), 300))
           from jsonb_each_text(v_mentions) m join data.conversation c on c.id = m.key::bigint
          where c.id <> all (person.conversations) order by c.id desc limit 100)
        union all
        (select jsonb_build_object('id', 'order:' || id, 'at', placed_at, 'title', 'Order ' || number,
                                   'email', email,
                                   'text', concat_ws(', ', customer_name, shipping_address))
           from data.customer_order
          where (v_names is not null or v_left <> '{}') and id <> all (v_orders) and not is_erased
            and (concat_ws(' | | ', customer_name, shipping_address) ~* v_names
                 or 'order:' || id = any (v_left))
          order by id desc limit 100)));
end;
$$;

create or replace function internal.findings(p data.person, p_doubts jsonb)
returns jsonb
language sql immutable
as $$
    select jsonb_build_object(
               'conversations', cardinality(p.conversations), 'tickets', cardinality(p.tickets),
               'orders', cardinality(p.orders), 'doubtful', p_doubts, 'found', is_found)
           || case when is_found then '{}'
                   else jsonb_build_object('message', format('Nobody found for %s.', p.email)) end
      from (select p.conversations <> '{}' or p.orders <> '{}' or p_doubts <> '[]') f (is_found);
$$;

-- A part of the shop that holds customers' data joins in by defining a function of a data.person:
-- internal.erase_NAME, which returns nothing, or internal.export_NAME, which returns JSON.
create or replace function internal.privacy_parts(p_verb text)
returns setof text
language sql stable
as $$
    select substr(proname, length(p_verb) + 2) from pg_proc
     where pronamespace = 'internal'::regnamespace and proname ^@ (p_verb || '_')
       and pronargs = 1 and proargtypes[0] = 'data.person'::regtype
     order by 1;
$$;

create or replace function staff.find_customer(p_session text, p_email text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_owner(p_session);
    select internal.findings(person, doubts)
      from internal.find_person(internal.checked_email(p_email), null);
$$;
