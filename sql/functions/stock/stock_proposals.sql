-- Proposals that have rows: commands (kind `stock`), bills, deliveries and reorder drafts.

create or replace function internal.proposal_rows(p data.proposal) returns jsonb[]
language plpgsql stable as $$
begin
    return array(
        select jsonb_build_object(
                   'line_no', l.line_no, 'product_id', l.product_id, 'product', g.name,
                   'new_product', l.new_product, 'op', l.op, 'quantity', trim_scale(l.quantity),
                   'cause', l.cause, 'unit_cost', trim_scale(l.unit_cost),
                   'amount', trim_scale(l.amount), 'raw', l.raw, 'description', l.description,
                   'confidence', l.confidence, 'reason', l.reason, 'unit', g.unit, 'stock', g.stock)
               || case when p.kind <> 'reorder' then '{}' else jsonb_build_object(
                   'supplier', (select name from data.supplier where id = g.supplier_id),
                   'lost_demand', internal.lost_demand(g.id)) end
          from data.proposal_line l
          left join data.product g on g.id = l.product_id
         where l.proposal_id = p.id
         order by l.line_no);
end;
$$;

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
        case when abs(l.quantity * l.unit_cost - l.amount)
                  > least(0.005 * l.quantity, 0.01 * abs(l.amount)) + 0.0101 then format(
            '%s: %s × %s is %s, but the bill says %s.', internal.line_name(l),
            trim_scale(l.quantity), trim_scale(l.unit_cost), round(l.quantity * l.unit_cost, 2),
            round(l.amount, 2)) end,
        case when l.op = 'set' and g.stock is distinct from l.seen_stock then format(
            '%s has moved from %s to %s since this count was proposed.', g.name,
            coalesce(l.seen_stock, 0), g.stock) end,
        case when l.quantity % 1 <> 0 and g.unit is null and g.stock % 1 = 0 then format(
            '%s is counted in whole pieces so far, and this is %s.', g.name,
            trim_scale(l.quantity)) end], null);
$$;

-- The same text, the same number from the same supplier or for the same total, or, for want of
-- a number, the same supplier, date and total.
create or replace function internal.earlier_bill(p data.proposal) returns data.proposal
language plpgsql stable as $$
begin
    return (
        select e from data.proposal e
         where e.kind = 'bill' and e.id <> p.id
           and (e.status = 'approved' or (e.status = 'pending' and e.id < p.id))
           and (md5(e.input) = md5(p.input)
                or (upper(e.detail ->> 'number') = upper(p.detail ->> 'number')
                    and (internal.name_key(e.detail ->> 'supplier')
                             = internal.name_key(p.detail ->> 'supplier')
                         or ((e.detail ->> 'supplier' is null or p.detail ->> 'supplier' is null)
                             and e.detail -> 'total' = p.detail -> 'total')
                         or (e.detail ->> 'total' = p.detail ->> 'total'
                             and e.detail ->> 'date' = p.detail ->> 'date')))
                or (p.detail ->> 'number' is null and e.detail ->> 'date' = p.detail ->> 'date'
                    and e.detail ->> 'total' = p.detail ->> 'total'
                    and e.detail -> 'supplier' = p.detail -> 'supplier'))
         order by e.status, e.id limit 1);
end;
$$;

create or replace function internal.bill_warnings(p data.proposal) returns text[]
language plpgsql stable as $$
declare
    v_earlier data.proposal := internal.earlier_bill(p);
    v_total numeric := p.detail ->> 'total';
    v_stated numeric := coalesce(v_total, (p.detail ->> 'subtotal')::numeric);
    v_extras numeric := case when v_total is not null then (p.detail ->> 'extras')::numeric end;
    v_rows int;
    v_sum numeric;
begin
    select count(*), sum(coalesce(amount, quantity * unit_cost)) into v_rows, v_sum
      from data.proposal_line where proposal_id = p.id;
    return array_remove(array[
        case when v_earlier.id is not null then format(
            'This bill was already entered before, as proposal %s (%s).',
            v_earlier.id, v_earlier.status) end,
        case when v_rows = 0 then 'No rows could be read. Add them by hand.' end,
        case when abs(v_sum + coalesce(v_extras, 0) - v_stated) > 0.01 + 0.005 * v_rows then format(
            'The sum of the rows is %s%s, but the bill''s %s is %s.', round(v_sum, 2),
            case when v_extras <> 0
                 then format(' (%s with tax and charges)', round(v_sum + v_extras, 2)) end,
            case when v_total is null then 'subtotal' else 'total' end, round(v_stated, 2)) end],
        null);
end;
$$;

-- Worked out at each reading, so they follow the edits and the stock.
create or replace function internal.proposal_warnings(p data.proposal) returns text[]
language plpgsql stable as $$
begin
    return array(select jsonb_array_elements_text(p.detail -> 'warnings'))
        || case when p.kind = 'bill' then internal.bill_warnings(p) end
        || array(select w
                   from data.proposal_line l
                   left join data.product g on g.id = l.product_id,
                        unnest(internal.line_warnings(l, g)) w
                  where l.proposal_id = p.id
                  order by l.line_no);
end;
$$;

create or replace function internal.note_seen_stock() returns trigger
language plpgsql as $$
begin
    if tg_op = 'UPDATE' then
        perform internal.require_desk('edit a proposal');
    end if;
    new.seen_stock := (select stock from data.product where id = new.product_id);
    new.seen_movements := case when new.op = 'set' then
        (select count(*) from data.stock_movement where product_id = new.product_id) end;
    return new;
end;
$$;

create or replace trigger note_seen_stock before insert or update of product_id, op, quantity
on data.proposal_line for each row execute function internal.note_seen_stock();

create or replace function internal.propose(
    p_staff bigint, p_kind text, p_source text, p_input text, p_detail jsonb, p_rows jsonb)
returns bigint
language plpgsql as $$
declare
    v_id bigint;
begin
    insert into data.proposal (kind, source, input, detail, proposed_by)
    values (p_kind, p_source, p_input, p_detail, internal.staff_name(p_staff))
    returning id into v_id;

    insert into data.proposal_line (proposal_id, line_no, product_id, op, quantity, cause,
                                    unit_cost, amount, raw, description, confidence, reason)
    select v_id, r.ordinality, r.product_id, coalesce(r.op, 'add'), r.quantity,
           coalesce(r.cause, 'received'), r.unit_cost, r.amount, r.raw, r.description,
           round(r.confidence, 2), r.reason
      from jsonb_populate_recordset(null::data.proposal_line, p_rows) with ordinality r;
    return v_id;
end;
$$;

-- All that the stock agent can write. A new reorder draft takes the place of the last.
create or replace function agent.propose_stock(
    p_session text, p_kind text, p_source text, p_input text, p_draft jsonb, p_trace jsonb,
    p_file_type text, p_file_base64 text) returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    v_id bigint;
begin
    if p_kind not in ('stock', 'bill', 'reorder') then
        raise sqlstate 'PT400' using message = 'The stock agent cannot propose that.';
    elsif p_kind = 'reorder' then
        perform pg_advisory_xact_lock(hashtext('reorder draft'));
        update data.proposal set status = 'withdrawn', note = 'A newer draft took its place.'
         where kind = 'reorder' and status = 'pending';
    end if;

    v_id := internal.propose(v_staff, p_kind,
                             case p_file_type when 'application/pdf' then 'pdf' else p_source end,
                             nullif(p_input, ''), p_draft - 'rows' - 'account', p_draft -> 'rows');
    update data.proposal set trace = p_trace where id = v_id;
    insert into data.proposal_file (proposal_id, content_type, content)
    select v_id, p_file_type, decode(p_file_base64, 'base64') where p_file_type is not null;
    return internal.proposal_json(v_id) - 'trace';
end;
$$;

create or replace function internal.check_rows(p_kind text, p_rows jsonb) returns void
language plpgsql as $$
declare
    v_problem text;
begin
    if jsonb_array_length(p_rows) > 300 then
        raise sqlstate 'PT413' using message = 'A proposal holds at most 300 rows.';
    elsif p_rows @? 'strict $[*] ? (@.type() != "object")' then
        raise sqlstate 'PT400' using message = 'Each row must be an object.';
    end if;

    select format('Row %s: %s', r.ordinality, problem) into v_problem
      from jsonb_populate_recordset(null::data.proposal_line, p_rows) with ordinality r,
           lateral (select case
               when r.product_id is not null
                    and not exists (select from data.product where id = r.product_id)
                   then 'there is no such product.'
               when r.quantity not between 0 and 1e9
                   then 'the quantity must be between 0 and a billion.'
               when r.unit_cost not between 0 and 1e12 then 'the cost cannot be negative.'
               when r.op not in ('add', 'remove', 'set') then 'op must be add, remove or set.'
               when p_kind in ('reorder', 'delivery') and (r.op <> 'add' or r.product_id is null)
                   then 'an order can only add products of the catalogue.'
           end) _ (problem)
     where problem is not null
     limit 1;
    if found then
        raise sqlstate 'PT400' using message = v_problem;
    end if;
end;
$$;

-- Replaces the rows. One that quotes its line_no keeps the words that it was read from.
create or replace function staff.edit_proposal(
    p_session text, p_id bigint, p_revision int, p_rows jsonb, p_bill jsonb) returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_staff bigint := internal.require_staff(p_session);
    v_proposal data.proposal := internal.lock_proposal(p_id, coalesce(p_revision, 0));
    v_last int := (select coalesce(max(line_no), 0) from data.proposal_line
        where proposal_id = p_id);
begin
    if v_proposal.kind not in ('stock', 'bill', 'delivery', 'reorder') then
        raise sqlstate 'PT409' using message = 'This kind of proposal cannot be edited.';
    end if;
    perform internal.check_rows(v_proposal.kind, p_rows);

    update data.proposal
       set revision = p_revision + 1,
           detail = detail || jsonb_build_object('edited_by', internal.staff_name(v_staff))
                    || case when kind <> 'bill' or p_bill is null then '{}' else
               (select to_jsonb(b) from jsonb_to_record(detail || p_bill) b (
                    supplier varchar(200), number varchar(120), date varchar(120),
                    total numeric(18, 4), extras numeric(18, 4))) end
     where id = p_id;

    with given as (
        select r.*, coalesce(old.line_no, v_last + r.ordinality) as place
          from jsonb_populate_recordset(null::data.proposal_line, p_rows) with ordinality r
          left join data.proposal_line old on (old.proposal_id, old.line_no) = (p_id, r.line_no)
    ), dropped as (
        delete from data.proposal_line
         where proposal_id = p_id and line_no not in (select place from given)
    )
    insert into data.proposal_line as l
        (proposal_id, line_no, product_id, new_product, op, quantity, cause, unit_cost, amount)
    select distinct on (place) p_id, place, product_id,
           case when product_id is null then nullif(trim(new_product), '') end, coalesce(op, 'add'),
           quantity, case coalesce(op, 'add') when 'add' then 'received' else 'adjusted' end,
           unit_cost, amount
      from given
    on conflict (proposal_id, line_no) do update
       set product_id = excluded.product_id, new_product = excluded.new_product, op = excluded.op,
           quantity = excluded.quantity, unit_cost = excluded.unit_cost, amount = excluded.amount,
           cause = case when l.op = excluded.op then l.cause else excluded.cause end,
           is_corrected = l.is_corrected or l.product_id is distinct from excluded.product_id,
           confidence = case when l.product_id = excluded.product_id then l.confidence end;
    return internal.proposal_json(p_id);
end;
$$;

-- Creates the products that the rows ask for, unless one of that name has appeared meanwhile.
create or replace function internal.create_new_products(p_id bigint) returns void
language plpgsql as $$
begin
    insert into data.product (name)
    select distinct on (lower(new_product)) new_product from data.proposal_line l
     where proposal_id = p_id and product_id is null and new_product is not null
       and not exists (select from data.product where is_active
           and lower(name) = lower(l.new_product));

    update data.proposal_line l
       set is_corrected = true, product_id = (select min(id) from data.product
                                               where is_active
                                                   and lower(name) = lower(l.new_product))
     where proposal_id = p_id and product_id is null and new_product is not null;
end;
$$;

-- Rows take effect in order, so "add 5, then set to 7" ends at 7.
create or replace function internal.move_rows(p_id bigint, p_source text, p_orders bigint[])
returns void
language plpgsql as $$
declare
    v_approver text := (select decided_by from data.proposal where id = p_id);
    v_line data.proposal_line;
    v_stock numeric;
    v_movement data.stock_movement;
begin
    perform internal.create_new_products(p_id);
    for v_line in select * from data.proposal_line where proposal_id = p_id order by line_no loop
        v_stock := (select stock from data.product where id = v_line.product_id);
        if internal.line_obstacle(v_line, v_stock) is not null then
            raise sqlstate 'PT409' using message = internal.line_obstacle(v_line, v_stock);
        end if;

        insert into data.stock_movement
            (product_id, quantity, cause, source, approved_by, proposal_id, line_no)
        values (v_line.product_id,
                trim_scale(case v_line.op when 'add' then v_line.quantity
                                          when 'remove' then -v_line.quantity
                                          else v_line.quantity - coalesce(v_stock, 0) end),
                v_line.cause, p_source, v_approver, p_id, v_line.line_no)
        returning * into v_movement;
        if v_line.cause = 'received' then
            perform internal.fill_orders(v_movement, p_orders);
        end if;
    end loop;
    if not found then
        raise sqlstate 'PT409' using
            message = 'There are no rows to approve. Add one, or reject it.';
    end if;

    update data.product g set unit_cost = l.unit_cost
      from data.proposal_line l
     where l.proposal_id = p_id and g.id = l.product_id and l.op = 'add' and l.unit_cost > 0;
end;
$$;

create or replace function internal.apply_stock(p_id bigint) returns void
language plpgsql as $$
begin
    perform internal.move_rows(p_id, (select source from data.proposal where id = p_id), null);
end;
$$;

create or replace function internal.apply_delivery(p_id bigint) returns void
language plpgsql as $$
declare
    v_order bigint := (select detail ->> 'purchase_order' from data.proposal where id = p_id);
begin
    perform internal.move_rows(p_id, 'PO-' || v_order, array[v_order]);
end;
$$;

-- A bill also teaches: what the supplier calls each product, and who supplies it.
create or replace function internal.apply_bill(p_id bigint) returns void
language plpgsql as $$
declare
    v_bill jsonb := (select detail from data.proposal where id = p_id);
    v_name text := nullif(trim(v_bill ->> 'supplier'), '');
    v_supplier bigint := (select min(id) from data.supplier
                           where internal.name_key(name) = internal.name_key(v_name));
    v_orphans bigint[];
begin
    perform internal.move_rows(
        p_id, concat_ws(' ', 'bill', v_bill ->> 'number', 'from ' || v_name),
        case when v_supplier is not null then array(
            select id from data.purchase_order
             where closed_at is null and coalesce(supplier_id, v_supplier) = v_supplier) end);

    insert into data.product_alias (alias, product_id)
    select distinct on (1) internal.name_key(description), product_id from data.proposal_line
     where proposal_id = p_id and is_corrected and length(internal.name_key(description)) >= 3
    on conflict (alias) do update set product_id = excluded.product_id;

    v_orphans := array(select g.id from data.proposal_line l
        join data.product g on g.id = l.product_id
                        where l.proposal_id = p_id and g.supplier_id is null);
    if v_name is not null and v_orphans <> '{}' then
        if v_supplier is null then
            insert into data.supplier (name) values (v_name) returning id into v_supplier;
        end if;
        update data.product set supplier_id = v_supplier where id = any (v_orphans);
    end if;
end;
$$;
