-- The shop's orders and catalogue.

create or replace view report.orders as
select o.number as id, o.status, o.total, o.currency, o.placed_at, o.shipped_at, o.delivered_at,
       o.eta
  from data.customer_order o;
comment on view report.orders is 'One row per order, by the number that the customer knows.';

create or replace view report.products as
select p.sku, p.name, p.price, trim_scale(p.stock) as stock, p.category
  from data.product p
 where p.is_active;
comment on view report.products is 'One row per variant that can be bought.';
comment on column report.products.stock is 'Null where stock is not counted.';
