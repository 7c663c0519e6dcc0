-- The one queue of things that wait for the owner. A kind joins it by defining
-- internal.apply_KIND(proposal_id) and, if a refusal has consequences, internal.reject_KIND.

create or replace function internal.guard_proposal() returns trigger
language plpgsql as $$
begin
    if tg_op = 'UPDATE' and old.status <> 'pending' then
        raise insufficient_privilege using message = 'A decision is final.';
    end if;
    if new.status in ('approved', 'rejected') then
        perform internal.require_desk('decide a proposal');
    end if;
    return new;
end;
$$;

create or replace trigger guard_proposal before insert or update of status on data.proposal
for each row execute function internal.guard_proposal();

-- What has changed the proposal's meaning counts as a revision too, so that it cannot be approved
-- until it has been shown again: a movement of a product that it would `set`, a later receipt of a
-- bill's goods, and a later receipt that leaves less due than a delivery holds.
create or replace function internal.proposal_revision(p data.proposal) returns int
language plpgsql stable as $$
begin
    return p.revision + case
        when p.status <> 'pending' then 0
        when p.kind = 'bill' then
            (select count(*) from internal.earlier_receipts(p) where created_at > p.created_at)
        when p.kind = 'delivery' then
            (select count(*) from data.proposal_line l join data.stock_movement m using (product_id)
              where l.proposal_id = p.id and m.created_at > p.created_at and m.cause = 'received'
                and l.quantity > internal.due_for(p, l.product_id))
        else 0 end + (
        select coalesce(sum(
                   (select count(*) from data.stock_movement m where m.product_id = l.product_id)
                   - l.seen_movements), 0)
          from data.proposal_line l
         where l.proposal_id = p.id and l.op = 'set' and p.status = 'pending');
end;
$$;

create or replace function internal.proposal_rows(p data.proposal) returns jsonb[]
language plpgsql stable as $$
begin
    return array(
        select jsonb_build_object(
                   'line_no', l.line_no, 'product_id', l.product_id, 'product', g.name,
                   'new_product', l.new_product, 'op', l.op, 'quantity', trim_scale(l.quantity),
                   'cause', l.cause, 'unit_cost', trim_scale(l.unit_cost),
                   'amount', trim_scale(l.amount), 'raw', l.raw, 'description', l.description,
                   'confidence', l.confidence, 'reason', l.reason, 'unit', g.unit, 'stock', g.stock,
                   'doubt', l.doubt, 'last_cost', trim_scale(g.unit_cost),
                   'is_reversed', exists (
                       select from data.stock_movement m join data.stock_movement r on r.reverses_id
                           = m.id
                        where (m.proposal_id, m.line_no) = (p.id, l.line_no)))
               || coalesce(c.comparison, '{}')
               || case when p.kind <> 'reorder' then '{}' else jsonb_build_object(
                   'supplier', (select name from data.supplier where id = g.supplier_id),
                   'lost_demand', internal.lost_demand(g.id)) end
          from data.proposal_line l
          left join data.product g on g.id = l.product_id
          left join (select * from internal.bill_comparison(p)
              where p.kind = 'bill') c using (line_no)
         where l.proposal_id = p.id
         order by l.line_no);
end;
$$;

create or replace function internal.proposal_json(p_id bigint) returns jsonb
language plpgsql stable as $$
begin
    return (
        select to_jsonb(p) || jsonb_build_object(
                   'revision', internal.proposal_revision(p),
                   'total', p.detail -> 'total',
                   'file_type', (select content_type from data.proposal_file
                       where proposal_id = p.id),
                   'rows', internal.proposal_rows(p),
                   'reversed', internal.reversed_share(p.id),
                   'match', case when p.kind = 'bill' and p.status = 'pending'
                       then internal.bill_match(p) end,
                   'warnings', case when p.status = 'pending'
                                    then internal.proposal_warnings(p) else '{}' end)
          from data.proposal p
         where p.id = p_id);
end;
$$;

-- Pending ones by default, newest first. `before` is the id at which the last page ended.
create or replace function staff.list_proposals(p_session text, p_status text, p_before bigint)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_page constant int := 25;
    v_status text := coalesce(p_status, 'pending');
    v_ids bigint[];
begin
    perform internal.require_staff(p_session);
    if v_status = 'pending' then
        v_ids := array(select id from data.proposal
                        where status = 'pending' and id < coalesce(p_before, 1e18::bigint)
                        order by id desc limit v_page + 1);
    elsif v_status in ('approved', 'rejected', 'withdrawn', 'decided') then
        v_ids := array(select id from data.proposal
                        where (status = v_status or (v_status = 'decided' and status <> 'pending'))
                          and id < coalesce(p_before, 1e18::bigint)
                        order by id desc limit v_page + 1);
    else
        raise sqlstate 'PT400' using
            message = 'The status must be pending, approved, rejected, withdrawn or decided.';
    end if;
    return jsonb_build_object(
        'proposals', array(select internal.proposal_json(id) - 'trace'
                             from unnest(v_ids[:v_page]) id),
        'next', case when cardinality(v_ids) > v_page then v_ids[v_page] end);
end;
$$;

create or replace function staff.get_proposal(p_session text, p_id bigint) returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform internal.require_staff(p_session);
    if not exists (select from data.proposal where id = p_id) then
        raise sqlstate 'PT404' using message = 'There is no such proposal.';
    end if;
    return internal.proposal_json(p_id);
end;
$$;

create or replace function staff.proposal_file(p_session text, p_id bigint) returns bytea
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_content bytea;
begin
    perform internal.require_staff(p_session);
    select content into v_content from data.proposal_file where proposal_id = p_id;
    if not found then
        raise sqlstate 'PT404' using message = 'That proposal has no file.';
    end if;
    return v_content;
end;
$$;

-- Locks a proposal and its products: a second click waits here, then finds it decided. With a
-- revision, it must still be what the caller had on screen.
create or replace function internal.lock_proposal(p_id bigint, p_revision int)
returns data.proposal
language plpgsql as $$
declare
    v_proposal data.proposal;
begin
    select * into v_proposal from data.proposal where id = p_id for no key update;
    if not found then
        raise sqlstate 'PT404' using message = 'There is no such proposal.';
    elsif v_proposal.status <> 'pending' then
        raise sqlstate 'PT409' using
            message = format('This proposal was already %s.', v_proposal.status);
    end if;

    perform from data.product
      where id in (select product_id from data.proposal_line where proposal_id = p_id)
      order by id for no key update;
    if p_revision <> internal.proposal_revision(v_proposal) then
        raise sqlstate 'PT409' using message = format(
            '%s Look at it again: it is now revision %s.',
            case when internal.proposal_revision(v_proposal) = v_proposal.revision
                     then 'This proposal has changed.'
                 when v_proposal.kind = 'stock'
                     then 'Stock has moved since this count was proposed.'
                 else 'Some of these goods have been received since this was proposed.' end,
            internal.proposal_revision(v_proposal));
    end if;
    return v_proposal;
end;
$$;

create or replace function internal.decide(
    p_proposal data.proposal, p_owner bigint, p_status text, p_note text) returns jsonb
language plpgsql as $$
declare
    v_hook text := case p_status when 'approved' then 'apply_' else 'reject_' end
        || p_proposal.kind;
begin
    update data.proposal
       set status = p_status, decided_by = internal.staff_name(p_owner), decided_at = now(),
           revision = internal.proposal_revision(p_proposal), note = nullif(trim(p_note), '')
     where id = p_proposal.id;
    if p_status = 'approved' or to_regproc('internal.' || v_hook) is not null then
        execute format('select internal.%I($1)', v_hook) using p_proposal.id;
    end if;
    perform internal.audit(p_owner, 'proposal.' || p_status,
                           jsonb_build_object('id', p_proposal.id, 'kind', p_proposal.kind));
    return internal.proposal_json(p_proposal.id);
end;
$$;

-- Applies a pending proposal, once, exactly as the owner saw it. For a bill, `p_stock` says which
-- of its goods go into stock: `all`, the `rest` that no delivery has put there, or `none`.
create or replace function staff.approve_proposal(
    p_session text, p_id bigint, p_revision int, p_note text default null,
    p_stock text default null) returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    v_proposal data.proposal := internal.lock_proposal(p_id, coalesce(p_revision, 0));
begin
    if p_stock not in ('all', 'rest', 'none') then
        raise sqlstate 'PT400' using message = 'stock must be all, rest or none.';
    elsif p_stock <> 'all' and v_proposal.kind <> 'bill' then
        raise sqlstate 'PT400' using message = 'Only a bill can be filed without changing stock.';
    end if;
    update data.proposal
       set detail = detail || jsonb_build_object(
               'stock', coalesce(p_stock, internal.bill_match(v_proposal) ->> 'stock', 'all'))
     where id = p_id and kind = 'bill';
    return internal.decide(v_proposal, v_owner, 'approved', p_note);
end;
$$;

create or replace function staff.reject_proposal(
    p_session text, p_id bigint, p_revision int default null, p_note text default null)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
begin
    return internal.decide(internal.lock_proposal(p_id, p_revision), v_owner, 'rejected', p_note);
end;
$$;
