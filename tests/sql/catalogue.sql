-- Finding products and orders in the demo shop.
select no_plan();

create function pg_temp.names(p_query text) returns text language sql as $$
    select coalesce(string_agg(name, ', ' order by name), '')
      from data.product
     where id = any (internal.products_named(p_query) || internal.shortlist(p_query));
$$;

select is(pg_temp.names(query), names, query) from (values
    ('headphones', 'AudioMax Pro'),
    ('phone', 'SmartPhone Pro 14'),
    ('Do you have laptops in stock?', 'ProBook X15'),
    ('labtop', 'ProBook X15'),
    ('keybords', 'MechType Pro'),
    ('pro book', 'ProBook X15'),
    ('sku lap-x15?', 'ProBook X15'),
    ('ViewMax 27" 4K', 'ViewMax 27" 4K'),
    ('wireless', 'MechType Pro, PrecisionPro X'),
    ('headfones', 'AudioMax Pro'),
    ('SKU:"KEY-MECH"', 'MechType Pro'),
    ($$'); \ & ! :* <-> toaster$$, '')
) t (query, names);
select is(internal.catalogue_stem('moniter'), 'monitor', 'the stock agent forgives a typo');

create function pg_temp.listed(p_query text) returns text language sql as $$
    select coalesce(string_agg(name, ', ' order by name), '')
      from data.product where id = any (internal.products_sought(p_query));
$$;

select is(pg_temp.listed(query), names, 'the stock list: ' || query) from (values
    ('iPhone 15 Pro', ''),
    ('wireless toaster', ''),
    ('ProBook X15 and AudioMax Pro', 'AudioMax Pro, ProBook X15'),
    ('LAP-X15, toaster, keybords,', 'MechType Pro, ProBook X15'),
    ('wireless and mouse', 'PrecisionPro X'),
    ('wireless', 'MechType Pro, PrecisionPro X'),
    ('headfones', 'AudioMax Pro'),
    ('pro book', 'ProBook X15'),
    ('pro audiom', 'AudioMax Pro'),
    ('key-me', 'MechType Pro'),
    ('sku lap-x15?', 'ProBook X15'),
    ('ViewMax 27" 4K', 'ViewMax 27" 4K'),
    ('%', ''),
    ($$'); \ & ! :* <-> toaster$$, '')
) t (query, names);

select is(agent.browse_products(600, 1000, 1, false, true) -> 'titles', '["SmartPhone Pro 14"]',
          'a budget and availability are filters');
select is(agent.browse_products(900, 1, 0, false, null) -> 'total', '0', 'an empty range');

create temporary table shelves as select common.search_shelves() as state;
update data.product set unit_cost = 1;
select is(common.search_shelves(), (select state from shelves), 'a cost is not indexed');
update data.product set name = 'Gramophone Deluxe' where sku = 'AUD-MAX';
select isnt(common.search_shelves(), (select state from shelves), 'a name is');
select is(pg_temp.names('gramaphone'), 'Gramophone Deluxe', 'a new name is found at once');
update data.product set is_active = false where sku = 'AUD-MAX';
select is(pg_temp.names('AUD-MAX'), '', 'a draft is not for sale');
select is(agent.variants_of('Gramophone Deluxe'), '[]', 'whatever the index still holds');

insert into data.customer_order (number) values ('#1001'), ('EU-2002'), ('US-2002');
select is((select number from data.customer_order where id = internal.find_order(typed)), number, typed)
  from (values ('1001', '#1001'), ('order #1001', '#1001'), ('eu 2002', 'EU-2002'), ('2002', null),
               ('ABC-482910', null), ('48291', null), ('order', null), ('#', null)) t (typed, number);

select is(internal.money(amount, currency), shown) from (values
    (1299, 'USD', '$1,299'), (12.5, 'EUR', '€12.50'), (0.125, 'KWD', '0.125 KWD')
) t (amount, currency, shown);

update data.shop set currency = 'AUD';
select is(internal.money(129), '$129', 'the shop''s own dollar');
select is(internal.money(129, 'CAD'), '129 CAD', 'another one');

select * from finish();
