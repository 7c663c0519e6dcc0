-- Which order a typed number means.

-- Takes the number as people type it: "ord 482910", "#482910", "order no. 482910".
-- Without the shop's prefix it must fit exactly one order.
create or replace function internal.find_order(p_typed text)
returns bigint
language plpgsql stable
as $$
declare
    v_code text := upper(regexp_replace(p_typed, '[^[:alnum:]]', '', 'g'));
    v_bare text := regexp_replace(v_code, '^(MY)?(ORDER)?(NUMBER|NUM|NO|NR|ID)?', '');
    v_digits text := regexp_replace(v_bare, '^ORD', '');
begin
    return coalesce(
        (select id from data.customer_order where code = v_code),
        (select id from data.customer_order where code = v_bare),
        (select id from data.customer_order where code = v_digits),
        (select min(id) from data.customer_order
          where code >= 'A' and ltrim(code, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ') = v_digits
         having count(*) = 1));
end;
$$;
