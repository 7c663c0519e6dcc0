-- Stock, its ledger, what was proposed for it, and the sales that it missed.

create or replace view report.stock as
select g.sku, g.name, g.stock, g.unit, coalesce(g.reorder_at, shop.reorder_at) as reorder_at,
       coalesce(due.quantity, 0) as on_order, due.expected_on, s.name as supplier, g.unit_cost,
       round(g.stock * g.unit_cost, 2) as value_at_cost
  from data.product g
  cross join data.shop
  left join data.supplier s on s.id = g.supplier_id
  left join (select l.product_id, trim_scale(sum(l.quantity - l.received)) as quantity,
                    min(o.expected_on) as expected_on
               from data.purchase_line l join data.purchase_order o on o.id = l.purchase_order_id
              where l.received < l.quantity and o.closed_at is null
              group by 1) due on due.product_id = g.id
 where g.is_active and g.stock is not null;
comment on view report.stock is 'One row per counted product, with what is on order.';
comment on column report.stock.stock is 'On hand, in its unit.';
comment on column report.stock.unit is 'What it is counted in, such as kg.';
comment on column report.stock.reorder_at is
    'The level at which it is low: its own, or the shop''s.';
comment on column report.stock.on_order is 'Ordered from suppliers and not yet received.';
comment on column report.stock.expected_on is 'When the first of those orders is due.';
comment on column report.stock.unit_cost is 'What the shop pays for one unit.';
comment on column report.stock.value_at_cost is 'stock times unit_cost.';

create or replace view report.stock_movements as
select m.id, m.created_at, g.sku, g.name as product, m.quantity,
       trim_scale(sum(m.quantity) over (partition by g.sku, g.name, g.id order by m.id)) as balance,
       m.cause, m.source, m.approved_by, m.proposal_id, m.reverses_id
  from data.stock_movement m join data.product g on g.id = m.product_id;
comment on view report.stock_movements is
    'The ledger: every change of stock, who approved it and from what.';
comment on column report.stock_movements.quantity is 'The change; negative when stock went out.';
comment on column report.stock_movements.balance is 'The product''s stock after it.';
comment on column report.stock_movements.cause is 'received, returned, sold, lost or adjusted.';
comment on column report.stock_movements.source is
    'How it came: typed, voice, photo, an import and so on.';
comment on column report.stock_movements.approved_by is 'Who let it into the ledger.';
comment on column report.stock_movements.reverses_id is 'The movement that this one undoes.';

create or replace view report.proposals as
select p.id, p.kind, p.status, p.source, p.proposed_by, p.created_at, p.decided_by, p.decided_at,
       (select count(*) from data.proposal_line where proposal_id = p.id) as row_count,
       case when p.kind = 'bill' then p.detail ->> 'supplier' end as supplier,
       case when p.kind = 'bill' then p.detail ->> 'number' end as bill_number,
       case when p.kind = 'bill' then (p.detail ->> 'total')::numeric end as total,
       (select case when bool_and(r.id is not null) then 'all' when bool_or(r.id is not null) then 'some' end
          from data.stock_movement m left join data.stock_movement r on r.reverses_id = m.id
         where m.proposal_id = p.id) as reversed
  from data.proposal p;
comment on view report.proposals is 'One row per thing put to the owner, and the decision on it.';
comment on column report.proposals.kind is
    'What was proposed, such as a stock change, a bill or a customer''s request.';
comment on column report.proposals.status is 'pending, approved, rejected or withdrawn.';
comment on column report.proposals.source is 'How it came: typed, voice, photo, chat and so on.';
comment on column report.proposals.proposed_by is 'A colleague or a customer.';
comment on column report.proposals.decided_by is 'Null unless it was approved or rejected.';
comment on column report.proposals.row_count is 'Its lines.';
comment on column report.proposals.bill_number is 'The supplier''s number, for a bill.';
comment on column report.proposals.total is 'As printed, for a bill.';
comment on column report.proposals.reversed is 'all or some, if its movements were reversed after approval.';

create or replace view report.lost_demand as
select g.sku, g.name as product, g.stock, count(*) as customers, min(m.asked_at) as first_asked_at,
       max(m.asked_at) as last_asked_at,
       (select count(distinct email) from data.stock_alert where product_id = g.id) as waiting
  from data.missed_sale m join data.product g on g.id = m.product_id
 group by g.id;
comment on view report.lost_demand is
    'One row per product that customers asked for while it was out; a customer is a conversation.';
comment on column report.lost_demand.stock is 'On hand now.';
comment on column report.lost_demand.customers is 'Conversations that asked while it was out.';
comment on column report.lost_demand.waiting is 'Addresses to be told when it is back.';
