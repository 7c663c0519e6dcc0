-- Whether a bill has been entered before. A second photo of it may differ in any one field, so
-- the number, supplier, date, total, rows and text are weighed together.

-- Without punctuation, and with the letters that a scanner takes for digits levelled.
create or replace function internal.bill_key(p_text text) returns text
language sql immutable
return translate(internal.name_key(p_text), 'oilsb', '01158');

-- The share of the shorter list that is also in the other, from 0 to 1.
create or replace function internal.overlap(a text[], b text[]) returns numeric
language sql immutable as $$
    select count(*)::numeric / greatest(least(cardinality(a), cardinality(b)), 1)
      from (select unnest(a) intersect all select unnest(b)) _;
$$;

create or replace function internal.long_words(p_text text) returns text[]
language sql immutable as $$
    select array(select distinct w from regexp_split_to_table(lower(left(p_text, 4000)), '\s+') w
                  where length(w) >= 4);
$$;

create or replace function internal.bill_figures(p_id bigint) returns text[]
language sql stable as $$
    select array(select concat_ws(' ', coalesce(trim_scale(amount)::text, product_id::text, description),
                                  case when amount is null then trim_scale(quantity) end)
                   from data.proposal_line where proposal_id = p_id);
$$;

-- Points for being the same bill. Typed text has no slips, so there a different number settles it.
create or replace function internal.bill_likeness(a data.proposal, b data.proposal) returns numeric
language plpgsql stable as $$
declare
    v_is_scanned boolean := a.source <> 'pasted' and a.detail ->> 'is_scanned' is distinct from 'false'
        or b.source <> 'pasted' and b.detail ->> 'is_scanned' is distinct from 'false';
    v_same_number boolean := internal.bill_key(a.detail ->> 'number') = internal.bill_key(b.detail ->> 'number')
        or ltrim(regexp_replace(a.detail ->> 'number', '^\D*', ''), '0') in (b.detail ->> 'number')
        or ltrim(regexp_replace(b.detail ->> 'number', '^\D*', ''), '0') in (a.detail ->> 'number');
    v_same_date boolean := a.detail ->> 'date' = b.detail ->> 'date'
        or coalesce(a.detail -> 'days' ?| array(select jsonb_array_elements_text(b.detail -> 'days')), false);
    v_same_total boolean := (a.detail ->> 'total')::numeric = (b.detail ->> 'total')::numeric;
    v_same_supplier boolean := left(internal.bill_key(a.detail ->> 'supplier'), 8)
                             = left(internal.bill_key(b.detail ->> 'supplier'), 8);
begin
    if a.input = b.input then
        return 10;
    elsif a.detail ->> 'paper' is distinct from b.detail ->> 'paper'
          and (not v_is_scanned or 'credit note' in (a.detail ->> 'paper', b.detail ->> 'paper'))
       or not v_is_scanned and not v_same_number then
        return 0;
    end if;
    return case v_same_number when true then 3 when false then -0.5 else 0 end
         + case v_same_date when true then 2 when false then -3 + 3 * (v_same_number is true)::int else 0 end
         + case v_same_total when true then 2 when false then -2 + 2 * (v_same_number is true)::int else 0 end
         + case v_same_supplier when true then 1 when false then -2 * (not v_is_scanned)::int else 0 end
         + 2 * internal.overlap(internal.bill_figures(a.id), internal.bill_figures(b.id))
             * case when v_same_total is false then 0.5 else 1 end
         + case when v_is_scanned and v_same_total is not false and v_same_date is not false
                     and internal.overlap(internal.long_words(a.input), internal.long_words(b.input)) >= 0.6
                then 1 else 0 end;
end;
$$;

-- The approved or older bill that this one most likely repeats. One that was reversed does not count.
create or replace function internal.earlier_bill(p data.proposal) returns data.proposal
language plpgsql stable as $$
begin
    return (
        select e from data.proposal e, internal.bill_likeness(e, p) likeness
         where e.kind = 'bill' and e.id <> p.id
           and (e.status = 'approved' or (e.status = 'pending' and e.id < p.id))
           and (md5(e.input) = md5(p.input) or e.detail ->> 'date' = p.detail ->> 'date'
                or internal.name_key(e.detail ->> 'number') = internal.name_key(p.detail ->> 'number')
                or e.detail -> 'total' = nullif(p.detail -> 'total', 'null')
                or e.id between p.id - 10 and p.id + 10)
           and likeness >= 3.5 and internal.reversed_share(e.id) is distinct from 'all'
         order by e.status, likeness desc, e.id limit 1);
end;
$$;
