-- Proposals that have rows: commands (kind `stock`), bills, deliveries and reorder drafts.

-- Notes the stock that a row was proposed against. An edit renews that only if it changes the row's
-- product, action or quantity.
create or replace function internal.note_seen_stock() returns trigger
language plpgsql as $$
begin
    if tg_op = 'UPDATE' then
        perform internal.require_desk('edit a proposal');
        if (new.product_id, new.op, new.quantity) is not distinct
            from (old.product_id, old.op, old.quantity) then
            return new;
        end if;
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
                                    unit_cost, amount, raw, description, confidence, reason,
                                    doubt)
    select v_id, r.ordinality, r.product_id, coalesce(r.op, 'add'), r.quantity,
           coalesce(r.cause, 'received'), r.unit_cost, r.amount, r.raw, r.description,
           round(r.confidence, 2), r.reason, r.doubt
      from jsonb_populate_recordset(null::data.proposal_line, p_rows) with ordinality r;
    return v_id;
end;
$$;

-- All that the stock agent can write. A new reorder draft takes the place of the last, unless
-- someone has worked on that one.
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
        select id into v_id from data.proposal
         where kind = 'reorder' and status = 'pending' and detail ? 'edited_by' for no key update;
        if found then
            return internal.proposal_json(v_id) - 'trace';
        end if;
        update data.proposal set status = 'withdrawn', note = 'A newer draft took its place.'
         where kind = 'reorder' and status = 'pending';
    end if;

    v_id := internal.propose(v_staff, p_kind,
                             case p_file_type when 'application/pdf' then 'pdf' else p_source end,
                             nullif(p_input, ''), p_draft - 'rows' - 'account' - 'is_mended',
                             p_draft -> 'rows');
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

-- Replaces the rows. One that quotes its line_no keeps the words that it was read from. It keeps
-- its doubt only if it comes back with that doubt, and with the same product, action and quantity.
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
           detail = detail - case when p_bill ->> 'date' <> detail ->> 'date' then 'days'
               else '' end
                    || jsonb_build_object('edited_by', internal.staff_name(v_staff))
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
        (proposal_id, line_no, product_id, new_product, op, quantity, cause, unit_cost,
            amount, doubt)
    select distinct on (place) p_id, place, product_id,
           case when product_id is null then nullif(trim(new_product), '') end, coalesce(op, 'add'),
           quantity, case coalesce(op, 'add') when 'add' then 'received' else 'adjusted' end,
           unit_cost, amount, doubt
      from given
    on conflict (proposal_id, line_no) do update
       set product_id = excluded.product_id, new_product = excluded.new_product, op = excluded.op,
           quantity = excluded.quantity, unit_cost = excluded.unit_cost, amount = excluded.amount,
           cause = case when l.op = excluded.op then l.cause else excluded.cause end,
           doubt = case when excluded.doubt is not null and (l.product_id, l.op, l.quantity)
                             is not distinct from (excluded.product_id, excluded.op,
                                 excluded.quantity)
                        then l.doubt end,
           reason = case when l.quantity = excluded.quantity or v_proposal.kind = 'reorder'
               then l.reason end,
           is_corrected = l.is_corrected or l.product_id is distinct from excluded.product_id,
           confidence = case when l.product_id = excluded.product_id then l.confidence end;
    return internal.proposal_json(p_id);
end;
$$;
