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
    ('headfones', 'AudioMax Pro'),
    ('computers', 'ProBook X15'),
    ('computer mouse', 'PrecisionPro X'),
    ('lap x15', 'ProBook X15'),
    ('SKU:"KEY-MECH"', 'MechType Pro'),
    ('anything under $100?', 'PowerBlock 65W, PrecisionPro X'),
    ('over 800 dollars', 'ProBook X15, SmartPhone Pro 14'),
    ('above $600 and below $1,000', 'SmartPhone Pro 14, TabPro 12'),
    ('wireless under 100', 'PrecisionPro X'),
    ('Hi, do you have mouse pads, please?', 'PrecisionPro X'),
    ('what is sold out?', 'TabPro 12'),
    ('anything in stock over $600?', 'ProBook X15, SmartPhone Pro 14'),
    ('is the tablet in stock', 'TabPro 12'),
    ('cheapest toaster', ''),
    ('iPhone 15 Pro', ''),
    ('toaster', ''),
    ($$'); \ & ! :* <-> toaster$$, '')
) t (query, names);

select is(agent.find_products(query, 8) -> 'exact', to_jsonb(exact), query) from (values
    ('laptop', true),
    ('cell phone', true),
    ('27 inch monitor', true),
    ('two monitors', true),
    ('I''m looking for 3 keyboards', true),
    ('battery life of the headphones', true),
    ('the monitor, a mouse and a keyboard', true),
    ('laptop under $1,500', true),
    ('laptop under $1,000', false),
    ('anything under $5', false),
    ('monitor under 30 inches', false),
    ('32 inch monitors', false),
    ('a mouse and a toaster', false),
    ('laptop bag', false),
    ('cameras', false),
    ('table', false)
) t (query, exact);

select is(agent.find_products(query, 1) #>> '{products,0,name}', name, query) from (values
    ('What is your cheapest product?', 'PowerBlock 65W'),
    ('the most expensive thing you sell', 'ProBook X15'),
    ('Which is cheaper, the phone or the tablet?', 'TabPro 12'),
    ('anything under $5', 'PowerBlock 65W'),
    ('phone charger', 'PowerBlock 65W')
) t (query, name);
select is(cardinality((internal.match_products('AUD-MAX')).ids), 1, 'the stock list finds a SKU');
select is(internal.catalogue_stem('moniter'), 'monitor', 'the stock agent forgives a typo');
select lives_ok($$select agent.find_products('over $900 and under $1', 8)$$, 'an empty range');
select is(agent.find_products('what do you sell', 3) -> 'total', '8', 'no name lists the range');

insert into data.product (name, price)
select 'Pot ' || n, 500 - n from generate_series(1, 150) n union all select 'Stock Kettle', 9
union all select 'Kettle', 9;
select is(agent.find_products('cheapest pot', 1) #>> '{products,0,name}', 'Pot 150',
          'the cheapest is found among more matches than are counted');
select is(agent.find_products('a stock kettle?', 1) #>> '{products,0,name}', 'Stock Kettle',
          'a shopping word in a name counts');

insert into data.product (name, category) values ('Ultralight', 'laptop');
select is(agent.find_products('laptop', 1) #>> '{products,0,name}', 'Ultralight',
          'a real product comes before a demo one');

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
