-- What the owner should know before approving. Warnings are worked out at each reading, so they
-- follow the edits and the stock.

create or replace function internal.line_name(l data.proposal_line) returns text
language sql stable as $$
    select coalesce((select name from data.product where id = l.product_id), l.new_product,
                    nullif(l.description, ''), 'Row ' || l.line_no);
$$;

-- Why a row cannot be approved as it stands, or null.
create or replace function internal.line_obstacle(l data.proposal_line, p_stock numeric)
returns text
language sql stable as $$
    select case
        when l.product_id is null and l.new_product is null then format(
            '“%s” matches no product. Choose one, add it as a new product, or remove the row.',
            internal.line_name(l))
        when l.quantity is null then format('%s has no quantity.', internal.line_name(l))
        when l.doubt is not null then format('%s: %s Correct the row, or confirm it.',
                                             internal.line_name(l), l.doubt)
        when l.op = 'remove' and l.quantity > coalesce(p_stock, 0) then format(
            '%s has only %s in stock, so %s cannot be removed. Correct the row or count it again.',
            internal.line_name(l), coalesce(p_stock, 0), trim_scale(l.quantity))
    end;
$$;

create or replace function internal.line_warnings(l data.proposal_line, g data.product)
returns text[]
language sql stable as $$
    select array_remove(array[
        internal.line_obstacle(l, g.stock),
        -- A printed rate is rounded, and the error grows with the quantity.
        case when abs(l.quantity * l.unit_cost - abs(l.amount))
                  > least(0.005 * l.quantity, 0.01 * abs(l.amount)) + 0.0101 then format(
            '%s: %s × %s is %s, but the bill says %s.', internal.line_name(l),
            trim_scale(l.quantity), trim_scale(l.unit_cost), round(l.quantity * l.unit_cost, 2),
            round(l.amount, 2)) end,
        case when l.op = 'set' and g.stock is distinct from l.seen_stock then format(
            '%s has moved from %s to %s since this count was proposed.', g.name,
            coalesce(l.seen_stock, 0), g.stock) end,
        case when l.confidence < 0.7 then format('“%s” was taken for %s. Check that it is.',
                                                 l.description, g.name) end,
        case when l.op = 'add' and l.quantity >= 100 and l.quantity > 20 * (
                 select max(quantity) from data.stock_movement
                  where product_id = g.id and quantity > 0)
             then format('%s: %s is far more than has ever come in at once.', g.name,
                         trim_scale(l.quantity)) end,
        case when l.quantity % 1 <> 0 and g.unit is null and g.stock % 1 = 0 then format(
            '%s is counted in whole pieces so far, and this is %s.', g.name,
            trim_scale(l.quantity)) end], null);
$$;

-- Warns of a changed unit cost: by a factor of four on a bill, whose prices the owner sees, and by a
-- tenth in a command, whose prices are not shown.
create or replace function internal.cost_warning(
    p data.proposal, l data.proposal_line, g data.product) returns text
language sql stable as $$
    select format('%s: this changes the unit cost from %s to %s.', g.name, trim_scale(g.unit_cost),
                  trim_scale(round(l.unit_cost, 4)))
     where l.op = 'add' and p.kind in ('stock', 'bill') and l.unit_cost > 0 and g.unit_cost > 0
       and greatest(l.unit_cost / nullif(g.unit_cost, 0), g.unit_cost / nullif(l.unit_cost, 0))
           > case p.kind when 'bill' then 4 else 1.1 end;
$$;

-- A delivery or a command may report goods that the order no longer expects, or that are in
-- already.
create or replace function internal.receipt_warning(
    p data.proposal, l data.proposal_line, g data.product) returns text
language plpgsql stable as $$
declare
    v_due numeric := internal.due_for(p, g.id);
    v_order text := 'PO-' || (p.detail ->> 'purchase_order');
begin
    if p.kind = 'delivery' and v_due = 0 then
        return format(
            '%s: all that %s ordered has already been received, so this delivery is needless.',
            g.name, v_order);
    elsif p.kind = 'delivery' and l.quantity > v_due then
        return format('%s: %s is more than the %s still due on %s.', g.name, trim_scale(l.quantity),
            v_due, v_order);
    end if;
    return coalesce(
        (select format(
                    '%s: %s already came in by %s on %s. Check that this is not the same delivery.',
                    g.name, trim_scale(m.quantity), m.source, m.created_at::date)
           from data.stock_movement m join data.proposal e on e.id = m.proposal_id
          where m.product_id = g.id and m.cause = 'received' and m.quantity = l.quantity
            and m.created_at > now() - interval '3 days'
            and e.kind in ('bill', 'delivery') and e.kind <> p.kind
            and not exists (select from data.stock_movement where reverses_id = m.id)
          order by m.id desc limit 1),
        (select format('%s: proposal %s, which is still waiting, has the same quantity for %s.',
                       g.name, e.id, v_order)
           from data.proposal e join data.proposal_line x on x.proposal_id = e.id
          where e.status = 'pending' and e.id < p.id
            and (x.product_id, x.quantity) = (g.id, l.quantity)
            and e.detail -> 'purchase_order' = p.detail -> 'purchase_order'
          limit 1));
end;
$$;

create or replace function internal.bill_warnings(p data.proposal) returns text[]
language plpgsql stable as $$
declare
    v_earlier data.proposal := internal.earlier_bill(p);
    v_total numeric := p.detail ->> 'total';
    v_stated numeric := coalesce(v_total, (p.detail ->> 'subtotal')::numeric);
    v_extras numeric := case when v_total is not null then (p.detail ->> 'extras')::numeric end;
    v_match jsonb := internal.bill_match(p);
    v_rows int;
    v_sum numeric;
begin
    select count(*), sum(coalesce(amount, quantity * unit_cost)) into v_rows, v_sum
      from data.proposal_line where proposal_id = p.id;
    return array_remove(array[
        case when v_earlier.id is not null then format(
            'This bill was already entered before, as proposal %s (%s).',
            v_earlier.id, v_earlier.status) end,
        case when v_match is not null then format(
            'Goods on this bill %s already been received, by %s. %s',
            case v_match ->> 'stock' when 'rest' then 'have' else 'may have' end,
            v_match ->> 'sources',
            case v_match ->> 'stock' when 'rest' then 'They will not be added to stock again.'
                 else 'If so, file it without adding them again.' end) end,
        case when v_rows = 0 then 'No rows could be read. Add them by hand.' end,
        case when v_sum is null and v_rows > 0 and v_total is not null
             then 'The bill has a total, but no price could be read in its rows.' end,
        case when abs(v_sum + coalesce(v_extras, 0) - v_stated) > 0.01 + 0.005 * v_rows then format(
            'The sum of the rows is %s%s, but the bill''s %s is %s.', round(v_sum, 2),
            case when v_extras <> 0
                 then format(' (%s with tax and charges)', round(v_sum + v_extras, 2)) end,
            case when v_total is null then 'subtotal' else 'total' end, round(v_stated, 2)) end],
        null);
end;
$$;

create or replace function internal.proposal_warnings(p data.proposal) returns text[]
language plpgsql stable as $$
begin
    return array(select jsonb_array_elements_text(p.detail -> 'warnings'))
        || case when p.kind = 'bill' then internal.bill_warnings(p) end
        || array(select format('%s: %s were billed, but only %s were ordered on PO-%s.',
                               internal.line_name(l), trim_scale(l.quantity),
                               comparison ->> 'ordered', comparison ->> 'purchase_order')
                   from internal.bill_comparison(p) c
                   join data.proposal_line l on (l.proposal_id, l.line_no) = (p.id, c.line_no)
                  where p.kind = 'bill' and l.quantity > (comparison ->> 'ordered')::numeric)
        || array(select w
                   from data.proposal_line l
                   left join data.product g on g.id = l.product_id,
                        unnest(internal.line_warnings(l, g) || internal.cost_warning(p, l, g)
                            || case
                            when p.kind in ('stock', 'delivery') and l.cause = 'received'
                                and g.id is not null
                            then internal.receipt_warning(p, l, g) end) w
                  where l.proposal_id = p.id and w is not null
                  order by l.line_no);
end;
$$;
