-- Whether a bill has been entered before. A second photo of it may differ in any one field, so
-- the number, supplier, date, total, rows and text are weighed together.

-- Without punctuation, and with each letter that a scanner confuses with a digit made the same as it.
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

-- Whether a scanner might have read one as the other.
create or replace function internal.one_slip_apart(a text, b text) returns boolean
language sql immutable as $$
    select length(a) = length(b) and count(*) filter (where x <> y) = 1
      from unnest(string_to_array(a, null), string_to_array(b, null)) _ (x, y);
$$;

-- Everything in a text that fits a pattern, such as its sums of money.
create or replace function internal.found_in(p_text text, p_pattern text) returns text[]
language sql immutable as $$
    select array(select distinct array_to_string(m, ' ')
                   from regexp_matches(left(p_text, 4000), p_pattern, 'g') m);
$$;

-- Scores the likeness of two photos by their whole texts, which helps where a field was misread or
-- not found. The time that a till prints tells two bills for the same goods apart.
create or replace function internal.text_likeness(a text, b text) returns numeric
language sql immutable as $$
    select case when internal.overlap(internal.long_words(a), internal.long_words(b)) >= 0.4
                then 1 else 0 end
         + case when least(cardinality(sums_a), cardinality(sums_b)) >= 4
                     and internal.overlap(sums_a, sums_b) >= 0.6 then 1.5 else 0 end
         + case when internal.found_in(a, clock) && internal.found_in(b, clock) then 2 else 0 end
      from (values ('(\d+)[.,](\d\d)\M', '\m(\d\d?):(?!00|30)([0-5]\d)\M')) _ (money, clock),
           internal.found_in(a, money) sums_a, internal.found_in(b, money) sums_b;
$$;

create or replace function internal.bill_figures(p_id bigint) returns text[]
language sql stable as $$
    select array(
        select concat_ws(' ', coalesce(trim_scale(amount)::text, product_id::text, description),
                         case when amount is null then trim_scale(quantity) end)
          from data.proposal_line where proposal_id = p_id);
$$;

create or replace function internal.is_scanned(p data.proposal) returns boolean
language sql immutable
return coalesce((p.detail ->> 'is_scanned')::boolean, p.source <> 'pasted');

-- "NW-20418" is also written "NW 20418", or just "20418". Null if either is missing.
create or replace function internal.same_bill_number(a text, b text) returns boolean
language sql immutable as $$
    select internal.bill_key(a) = internal.bill_key(b)
        or regexp_replace(a, '^[^1-9]*', '') = b or regexp_replace(b, '^[^1-9]*', '') = a;
$$;

-- The days that a bill's date may mean. A scanner spoils the year too often for it to count.
create or replace function internal.bill_days(p data.proposal, p_is_scanned boolean) returns text[]
language sql immutable as $$
    select array(select case when p_is_scanned then right(day, 5) else day end
                   from jsonb_array_elements_text(p.detail -> 'days') day);
$$;

-- Scores how likely two bills are the same. Typed text has no scanning errors, so there a different
-- number rules it out.
create or replace function internal.bill_likeness(a data.proposal, b data.proposal) returns numeric
language plpgsql stable as $$
declare
    v_is_scanned boolean := internal.is_scanned(a) or internal.is_scanned(b);
    v_same_number boolean :=
        internal.same_bill_number(a.detail ->> 'number', b.detail ->> 'number');
    v_same_date boolean := a.detail ->> 'date' = b.detail ->> 'date'
        or internal.bill_days(a, v_is_scanned) && internal.bill_days(b, v_is_scanned);
    v_same_total boolean := (a.detail ->> 'total')::numeric = (b.detail ->> 'total')::numeric;
    v_is_near_total boolean := v_is_scanned and internal.one_slip_apart(
        round((a.detail ->> 'total')::numeric, 2)::text,
        round((b.detail ->> 'total')::numeric, 2)::text);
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
    -- The same number outweighs a date or a total that differs.
    return case when v_same_number then 3 when not v_same_number and not v_same_date then -3
                when not v_same_number then -0.5 else 0 end
         + case when v_same_date then 2 when not v_same_date and v_same_number is not true
                then -4.5 else 0 end
         + case when v_same_total then 2 when v_is_near_total then -0.5
                when not v_same_total and v_same_number is not true then -2 else 0 end
         + case when v_same_supplier then 1 when not v_same_supplier and not v_is_scanned then -2
                else 0 end
         + case when not v_same_total then 1 else 2 end
           * internal.overlap(internal.bill_figures(a.id), internal.bill_figures(b.id))
         + case when v_is_scanned and (v_same_total or v_is_near_total) is not false
                then internal.text_likeness(a.input, b.input) else 0 end;
end;
$$;

-- The approved or older bill that this one most likely repeats. One that was reversed does not
-- count.
create or replace function internal.earlier_bill(p data.proposal) returns data.proposal
language plpgsql stable as $$
begin
    return (
        select e from data.proposal e, internal.bill_likeness(e, p) likeness
         where e.kind = 'bill' and e.id <> p.id
           and (e.status = 'approved' or (e.status = 'pending' and e.id < p.id))
           and (md5(e.input) = md5(p.input) or e.detail ->> 'date' = p.detail ->> 'date'
                or internal.name_key(e.detail ->> 'number')
                    = internal.name_key(p.detail ->> 'number')
                or e.detail -> 'total' = nullif(p.detail -> 'total', 'null')
                or e.id between p.id - 10 and p.id + 10)
           and likeness >= 3.5 and internal.reversed_share(e.id) is distinct from 'all'
         order by e.status, likeness desc, e.id limit 1);
end;
$$;
