-- The shop's orders and catalogue.

create or replace view report.orders as
select o.number as id, o.status, o.total, o.currency, o.placed_at, o.shipped_at, o.delivered_at,
       o.eta, (o.placed_at at time zone (select time_zone from data.shop))::date as day
  from data.customer_order o;

comment on view report.orders is 'One row per order.';
comment on column report.orders.id is 'The number that the customer knows.';
comment on column report.orders.status is
    'pending, on_hold, processing, partly_shipped, shipped, out_for_delivery, delivered, '
    'cancelled, returned, refunded or failed.';
comment on column report.orders.total is 'In the order''s currency.';
comment on column report.orders.eta is 'The expected day of delivery.';
comment on column report.orders.day is 'When it was placed.';

create or replace view report.products as
select p.sku, p.name, p.price, trim_scale(p.stock) as stock, p.category
  from data.product p
 where p.is_active;

comment on view report.products is 'One row per variant that can be bought.';
comment on column report.products.price is 'In the shop''s currency.';
comment on column report.products.stock is 'Null where stock is not counted.';
