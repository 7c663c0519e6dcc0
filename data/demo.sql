-- TechStore, the demo shop. Nothing here is real; its FAQ is in faq.json.

update data.shop set name = 'TechStore', is_demo = true, shows_traces = true;

insert into data.supplier (name, email, lead_days, is_demo)
values ('Demo Wholesale', 'orders@supplier.example', 7, true);

create temporary table demo_product (sku, category, name, price, cost, stock, warranty, specs)
on commit drop as values
    ('LAP-X15', 'laptop', 'ProBook X15', 1299, 950, 25, '2 years',
     'Intel i7 13th gen, 16GB RAM, 512GB NVMe SSD'),
    ('PHN-P14', 'phone', 'SmartPhone Pro 14', 899, 640, 8, '1 year',
     '6.7" OLED, 256GB, 5G, 200MP camera'),
    ('AUD-MAX', 'headphones', 'AudioMax Pro', 249, 150, 40, '1 year',
     'noise cancelling, 30 hr battery, Bluetooth 5.3'),
    ('TAB-P12', 'tablet', 'TabPro 12', 699, 480, 0, '1 year', '12" display, 256GB'),
    ('MON-274K', 'monitor', 'ViewMax 27" 4K', 549, 370, 14, '3 years', 'IPS, 144Hz, USB-C 90W'),
    ('KEY-MECH', 'keyboard', 'MechType Pro', 149, 87, 60, '2 years',
     'mechanical, per-key RGB, wireless'),
    ('MOU-PRX', 'mouse', 'PrecisionPro X', 89, 41.5, 75, '1 year',
     '8000 DPI, wireless, 70 hr battery'),
    ('CHG-65W', 'charger', 'PowerBlock 65W', 49, 21.5, 120, '1 year', 'USB-C PD, GaN, 2 ports');

insert into data.product
    (sku, category, name, price, unit_cost, warranty, specs, supplier_id, is_demo)
select sku, category, d.name, price, cost, warranty, specs, s.id, true
  from demo_product d, data.supplier s;

select internal.count_stock(array_agg(p.id), array_agg(d.stock::numeric), 'demo', 'Demo data')
  from demo_product d join data.product p using (sku);

-- Dates count back from the day the demo is loaded.
create temporary table demo_order (number, email, status, sku, placed, shipped, delivered, eta)
on commit drop as values
    ('ORD-482910', 'buyer@example.com', 'shipped', 'LAP-X15', 3, 1, null::int, 3),
    ('ORD-471126', 'buyer@example.com', 'delivered', 'AUD-MAX', 12, 10, 7, null),
    ('ORD-483377', 'second.buyer@example.com', 'processing', 'KEY-MECH', 0, null, null, 6),
    ('ORD-480054', 'second.buyer@example.com', 'out_for_delivery', 'MON-274K', 5, 3, null, 0),
    ('ORD-455802', 'third.buyer@example.com', 'cancelled', 'MOU-PRX', 40, null, null, null);

insert into data.customer_order (number, email, customer_name, shipping_address, status, total,
                                 currency, placed_at, shipped_at, delivered_at, eta, is_demo)
select number, email, 'Demo Buyer', '1 Example Street, Sampletown', status, price, 'USD',
       now() - placed * interval '1 day', now() - shipped * interval '1 day',
       now() - delivered * interval '1 day', current_date + eta, true
  from demo_order join demo_product using (sku);

insert into data.order_item (order_id, line_no, sku, name, price)
select o.id, 1, sku, name, price
  from demo_order join demo_product using (sku) join data.customer_order o using (number);

insert into data.shipment (order_id, carrier, tracking_number)
select id, 'Demo Post', tracking_number
  from (values ('ORD-482910', '1234567890'), ('ORD-471126', '5550001111'),
               ('ORD-480054', '5550002222')) t (number, tracking_number)
  join data.customer_order using (number);
