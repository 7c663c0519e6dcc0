-- Finding products and orders in the demo shop.
select no_plan();

create function pg_temp.names(p_query text) returns text language sql as $$
    select coalesce(string_agg(p ->> 'name', ', ' order by p ->> 'name'), '')
      from jsonb_array_elements(agent.find_products(p_query, 8) -> 'products') p;
$$;

select is(pg_temp.names(query), names, query) from (values
    ('headphones', 'AudioMax Pro'),
    ('phone', 'SmartPhone Pro 14'),
    ('Do you have laptops in stock?', 'ProBook X15'),
    ('labtop', 'ProBook X15'),
    ('keybords', 'MechType Pro'),
    ('moniter', 'ViewMax 27" 4K'),
    ('pro book', 'ProBook X15'),
    ('mice', 'PrecisionPro X'),
    ('sku lap-x15?', 'ProBook X15'),
    ('ViewMax 27" 4K', 'ViewMax 27" 4K'),
    ('wireless', 'MechType Pro, PrecisionPro X'),
    ('wireless headphones', 'AudioMax Pro'),
    ('pro', 'AudioMax Pro, MechType Pro, SmartPhone Pro 14'),
    ('ProBook X15 and AudioMax Pro', 'AudioMax Pro, ProBook X15'),
    ('iPhone 15 Pro', ''),
    ('toaster', ''),
    ($$'); \ & ! :* <-> toaster$$, '')
) t (query, names);

select is(agent.find_products('laptop', 8) -> 'exact', 'true', 'a category is an exact match');
select is(agent.find_products('laptop bag', 8) -> 'exact', 'false', 'a laptop is not a bag');
select is(agent.find_products('what do you sell', 3) -> 'total', '8', 'no name lists the range');

update data.product set name = 'Gramophone Deluxe' where sku = 'AUD-MAX';
select is(pg_temp.names('gramaphone'), 'Gramophone Deluxe', 'a new name is found at once');
update data.product set is_active = false where sku = 'AUD-MAX';
select is(pg_temp.names('AUD-MAX'), '', 'a draft is not for sale');

insert into data.customer_order (number) values ('#1001'), ('EU-2002'), ('US-2002');
select is((select number from data.customer_order where id = internal.find_order(typed)), number, typed)
  from (values ('1001', '#1001'), ('order #1001', '#1001'), ('eu 2002', 'EU-2002'), ('2002', null),
               ('ABC-482910', null), ('48291', null), ('order', null), ('#', null)) t (typed, number);

select is(internal.money(amount, currency), shown) from (values
    (1299, 'USD', '$1,299'), (12.5, 'EUR', '€12.50'), (0.125, 'KWD', '0.125 KWD')
) t (amount, currency, shown);

select * from finish();
