-- Which order and product a ticket is about, as far as the customer's words show it.

-- The first order that the text names, with or without the shop's prefix. Digits in an e-mail
-- address name none, and two digits only if they are written as an order's number.
create or replace function internal.mentioned_order(p_text text)
returns bigint
language sql stable
as $$
    select id
      from (select m, n from regexp_matches(regexp_replace(p_text, '\S+@\S+', '', 'g'),
                                            '([[:alpha:]]*)([-# ]*)(\d[\d-]{1,30})', 'g')
                             with ordinality as typed (m, n) limit 20) numbers,
           coalesce(internal.find_order(m[1] || m[3]), internal.find_order(m[3])) id
     where id is not null
       and (length(m[3]) > 2 or m[1] ~* '^(ord|order|number|no)$' or m[2] ~ '#')
     order by n limit 1;
$$;

-- The product that the text names in full; else the only one, of the order or of the catalogue,
-- that it calls by its category or by the first word of its name; else the order's only item.
create or replace function internal.mentioned_product(p_text text, p_order bigint)
returns bigint
language plpgsql stable
as $$
declare
    v_words tsvector := to_tsvector('english', translate(left(p_text, 2000), '/-', '  '));
    v_any tsquery := (select string_agg(quote_literal(word) || ':AB', ' | ')
                        from unnest(tsvector_to_array(v_words)) word where word ~ '^\w{3,}$');
    v_ordered bigint[] := array(select p.id from data.order_item i
                                  join data.product p on p.sku = i.sku where i.order_id = p_order);
begin
    return coalesce((
        with candidate as (
            select id, name,
                   v_words @@ plainto_tsquery('english', translate(name, '/-', '  ')) as whole,
                   v_words @@ (plainto_tsquery('english', coalesce(category, ''))
                               || plainto_tsquery('english', split_part(name, ' ', 1))) as partly
              from data.product where is_active and words @@ v_any limit 200)
        select coalesce(
            (select id from candidate where whole order by length(name) desc limit 1),
            (select min(id) from candidate where partly and id = any (v_ordered)
             having count(*) = 1),
            (select min(id) from candidate where partly having count(*) = 1))),
        case when cardinality(v_ordered) = 1 then v_ordered[1] end);
end;
$$ set client_min_messages = warning;
