-- Where support meets stock: who asked for what was out, and who wants to hear when it is back.

-- The customer asked for this product while it was sold out.
create or replace function agent.note_missed_sale(p_turn bigint, p_product bigint) returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    insert into data.missed_sale (product_id, conversation_id)
    select g.id, t.conversation_id from data.turn t, data.product g
     where t.id = p_turn and g.id = p_product
    on conflict (product_id, conversation_id) do update set asked_at = now();
$$;

-- In how many conversations of the last 90 days a product was asked for while it was out.
create or replace function internal.lost_demand(p_product_id bigint) returns bigint
language sql stable as $$
    select count(*) from data.missed_sale
     where product_id = p_product_id and asked_at > now() - interval '90 days';
$$;

-- Notes that the customer wants to hear of these products, [{id}]. Gives {products, in_stock,
-- email}; with no address yet, nothing is stored.
create or replace function agent.watch_stock(p_turn bigint, p_products jsonb, p_email text)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_conversation data.conversation := internal.turn_conversation(p_turn);
    v_email text := coalesce(lower(p_email), v_conversation.email,
                             (select max(email) from data.stock_alert
                               where conversation_id = v_conversation.id));
    v_ids bigint[] := array(select (p ->> 'id')::bigint from jsonb_array_elements(p_products) p);
    v_out bigint[] := array(select id from data.product where id = any (v_ids) and stock <= 0);
begin
    if cardinality(v_out) > 4 then
        v_ids := '{}';
        v_out := '{}';
    end if;

    if v_email is not null and v_out <> '{}' then
        -- Anyone can type any address, so the number of alerts for one address is limited.
        if not internal.allow('stock alert ' || md5(v_email), 10, '1 day') then
            raise sqlstate 'PT429' using message = 'That address has asked for many alerts today.';
        end if;
        insert into data.stock_alert (product_id, conversation_id, email)
        select unnest(v_out), v_conversation.id, v_email
        on conflict (product_id, conversation_id) do update set email = excluded.email;
    end if;
    insert into data.missed_sale (product_id, conversation_id)
    select unnest(v_out), v_conversation.id on conflict do nothing;

    return jsonb_build_object(
        'email', v_email,
        'products', array(select jsonb_build_object('id', id, 'name', name)
                            from data.product where id = any (v_out) order by name),
        'in_stock', array(select jsonb_build_object('name', name) from data.product
                           where id = any (v_ids) and stock > 0 order by name limit 4));
end;
$$;

-- One mail for each address, in the transaction that brought the stock back.
create or replace function internal.announce_stock() returns trigger
language plpgsql as $$
begin
    if not exists (select from data.stock_alert where product_id = new.id) then
        return null;
    end if;
    perform internal.queue_mail(
                a.email, format('%s is back in stock', new.name),
                format(E'%s is back in stock at %s.\n\nYou asked us in our chat to tell you. This is '
                        'the only message we will send about it.\n', new.name, shop.name))
       from (select distinct email from data.stock_alert where product_id = new.id) a, data.shop;
    delete from data.stock_alert where product_id = new.id;
    return null;
end;
$$;

create or replace trigger announce_stock after update of stock on data.product for each row
when (old.stock <= 0 and new.stock > 0 and new.is_active)
execute function internal.announce_stock();
