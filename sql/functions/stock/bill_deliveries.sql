-- The same goods may be reported three times: as a delivery, on its delivery note and on the
-- invoice. A bill is matched to the movements that may already have put its goods in stock.

-- A bill's kind, such as invoice or delivery note; null for other proposals. One movement may be
-- matched once by each kind.
create or replace function internal.paper_of(p data.proposal) returns text
language sql immutable
return case when p.kind = 'bill' then coalesce(p.detail ->> 'paper', 'invoice') end;

create or replace function internal.supplier_named(p_name text) returns bigint
language sql stable as $$
    select min(id) from data.supplier where internal.name_key(name) = internal.name_key(p_name);
$$;

-- The purchase order whose number the bill quotes, if there is such an order.
create or replace function internal.quoted_order(p data.proposal) returns bigint
language sql stable as $$
    select id from data.purchase_order where id = (p.detail ->> 'order_number')::bigint;
$$;

-- The orders that the bill may be for: the one that it quotes, or else those of its supplier.
-- Null, meaning any, if the supplier is not one that the shop knows.
create or replace function internal.orders_for(p data.proposal) returns bigint[]
language sql stable as $$
    select case when quoted is not null then array[quoted]
                when supplier is not null then array(
                    select id from data.purchase_order
                     where coalesce(supplier_id, supplier) = supplier) end
      from internal.quoted_order(p) quoted,
           internal.supplier_named(p.detail ->> 'supplier') supplier;
$$;

-- How much of a movement the approved bills of one kind of paper have accounted for.
create or replace function internal.covered(p_movement_id bigint, p_paper text) returns numeric
language sql stable as $$
    select coalesce(sum(c.quantity), 0)
      from data.bill_cover c join data.proposal b on b.id = c.proposal_id
     where c.movement_id = p_movement_id and internal.paper_of(b) = p_paper;
$$;

-- For each row of a pending bill, the receipts that no paper of its kind has accounted for yet.
-- A delivery against an order counts for 90 days, whatever its size. Other receipts count for 30,
-- and only with the row's own quantity or on a paper from the same supplier.
create or replace function internal.earlier_receipts(p data.proposal)
returns table (line_no int, movement_id bigint, quantity numeric, purchase_order_id bigint,
               source text, created_at timestamptz, is_exact boolean)
language plpgsql stable as $$
declare
    v_orders bigint[] := internal.orders_for(p);
begin
    return query
    with lines as (
        select l.line_no, l.product_id, l.quantity,
               sum(l.quantity) over (partition by l.product_id order by l.line_no) as so_far,
               sum(l.quantity) over (partition by l.product_id) as billed
          from data.proposal_line l
         where l.proposal_id = p.id and l.op = 'add' and l.quantity > 0 and p.kind = 'bill'
    ), open as (
        select m.id, m.product_id, m.source, m.created_at, r.order_id, left_over, g.billed
          from (select distinct product_id, billed from lines) g
          join data.stock_movement m using (product_id)
          join data.proposal e on e.id = m.proposal_id,
               lateral (select min(x.purchase_order_id) as order_id from data.purchase_receipt x
                         where x.movement_id = m.id) r,
               lateral (select m.quantity - internal.covered(m.id, internal.paper_of(p))
                               as left_over) _
         where m.cause = 'received' and m.created_at > now() - interval '90 days' and left_over > 0
           and internal.paper_of(e) is distinct from internal.paper_of(p)
           and not exists (select from data.stock_movement where reverses_id = m.id)
           and case when r.order_id is not null then v_orders is null or r.order_id = any (v_orders)
                    else m.created_at > now() - interval '30 days'
                         and (left_over = g.billed
                              or internal.name_key(e.detail ->> 'supplier')
                                 = internal.name_key(p.detail ->> 'supplier')) end
    ), queued as (
        -- A receipt of just the billed quantity comes first, and then the oldest.
        select o.*, sum(o.left_over) over (partition by o.product_id
                                           order by o.left_over <> o.billed, o.id) as so_far,
               o.billed in (o.left_over, sum(o.left_over) over (partition by o.product_id))
                   as is_exact
          from open o
    )
    select l.line_no, q.id, trim_scale(shared), q.order_id, q.source, q.created_at, q.is_exact
      from lines l join queued q using (product_id),
           lateral (select least(l.so_far, q.so_far)
                           - greatest(l.so_far - l.quantity, q.so_far - q.left_over) as shared) _
     where shared > 0;
end;
$$;

-- What approval does to stock unless it is told: `rest` adds only what is not in stock yet, and
-- `all` adds every row. Only the order's number or its exact quantities make the match sure.
create or replace function internal.bill_match(p data.proposal) returns jsonb
language plpgsql stable as $$
begin
    return (
        select jsonb_build_object(
                   'sources', string_agg(distinct coalesce(
                       'PO-' || purchase_order_id,
                       case when source like 'bill%' then 'the ' || source else 'a command' end),
                       ' and '),
                   'since', min(created_at),
                   'stock', case
                       when bool_and(purchase_order_id is not null or source like 'bill%')
                            and (bool_and(is_exact) or internal.quoted_order(p) is not null)
                       then 'rest' else 'all' end)
          from internal.earlier_receipts(p) having count(*) > 0);
end;
$$;

-- Ordered, received and already in stock, for each row of a bill that has an order or a delivery.
create or replace function internal.bill_comparison(p data.proposal)
returns table (line_no int, comparison jsonb)
language plpgsql stable as $$
declare
    v_orders bigint[] := internal.orders_for(p);
begin
    return query
    with booked as (
        select r.line_no, r.movement_id, r.quantity from internal.earlier_receipts(p) r
         where p.status = 'pending'
        union all
        select c.line_no, c.movement_id, c.quantity from data.bill_cover c
         where c.proposal_id = p.id
    )
    select l.line_no, jsonb_build_object(
               'booked', trim_scale(b.quantity), 'purchase_order', o.purchase_order_id,
               'ordered', trim_scale(o.quantity),
               'received', trim_scale(coalesce(o.received, b.quantity)))
      from data.proposal_line l
     cross join lateral (
           select coalesce(sum(x.quantity), 0) as quantity, array_agg(x.movement_id) as ids
             from booked x where x.line_no = l.line_no) b
      left join lateral (
           select x.* from data.purchase_line x
             join data.purchase_order po on po.id = x.purchase_order_id,
                  lateral (select exists (
                      select from data.purchase_receipt r
                        join data.stock_movement m on m.id = r.movement_id
                       where r.purchase_order_id = po.id and (m.id = any (b.ids)
                             or (m.proposal_id, m.line_no) = (p.id, l.line_no))) as is_matched) _
            where x.product_id = l.product_id
              and (is_matched or (p.status = 'pending' and x.received < x.quantity
                                  and po.closed_at is null
                                  and (v_orders is null or po.id = any (v_orders))))
            order by not is_matched, po.id limit 1) o on true
     where l.proposal_id = p.id and l.op = 'add' and (b.quantity > 0 or o.product_id is not null);
end;
$$;

-- How much of an order's line the approved invoices have charged for.
create or replace function internal.billed(l data.purchase_line) returns numeric
language sql stable as $$
    select trim_scale(coalesce(sum(
               case when internal.paper_of(e) = 'invoice' then r.quantity
                    else least(r.quantity, internal.covered(m.id, 'invoice')) end), 0))
      from data.purchase_receipt r
      join data.stock_movement m on m.id = r.movement_id and m.product_id = l.product_id
      join data.proposal e on e.id = m.proposal_id
     where r.purchase_order_id = l.purchase_order_id
       and not exists (select from data.stock_movement where reverses_id = m.id);
$$;

-- What the order of a delivery still expects of a product.
create or replace function internal.due_for(p data.proposal, p_product_id bigint) returns numeric
language sql stable as $$
    select trim_scale(coalesce(sum(quantity - received), 0)) from data.purchase_line
     where purchase_order_id = (p.detail ->> 'purchase_order')::bigint
       and product_id = p_product_id;
$$;
