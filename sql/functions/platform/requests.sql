-- A customer's approved request on its way to the platform, and refunds.

-- What approving a request will do: whether the platform `carries_out` the change, and the `refund`
-- that goes with it, which is the platform's doing too if it `moves_money`.
create or replace function internal.request_plan(r data.order_request)
returns jsonb
language sql stable
as $$
    select jsonb_build_object(
               'platform', internal.platform_title(split_part(o.platform_key, ':', 1)),
               'carries_out', writes and r.change <> 'return', 'currency', o.currency,
               'refund', refund, 'moves_money', writes and o.refunds_itself and refund is not null)
      from data.customer_order o,
           lateral (select o.platform_key is not null
                           and exists (select from data.platform where writes_orders) as writes,
                           case when r.change = 'cancel' and o.paid > o.refunded
                                then o.paid - o.refunded end as refund) x
     where o.id = r.order_id;
$$;

-- ISO 3166's, and Kosovo's. WooCommerce would store any two letters, such as UK.
create or replace function internal.country_codes()
returns text[]
language sql immutable
as $$
    select '{
        AD, AE, AF, AG, AI, AL, AM, AO, AQ, AR, AS, AT, AU, AW, AX, AZ, BA, BB, BD, BE, BF, BG, BH,
        BI, BJ, BL, BM, BN, BO, BQ, BR, BS, BT, BV, BW, BY, BZ, CA, CC, CD, CF, CG, CH, CI, CK, CL,
        CM, CN, CO, CR, CU, CV, CW, CX, CY, CZ, DE, DJ, DK, DM, DO, DZ, EC, EE, EG, EH, ER, ES, ET,
        FI, FJ, FK, FM, FO, FR, GA, GB, GD, GE, GF, GG, GH, GI, GL, GM, GN, GP, GQ, GR, GS, GT, GU,
        GW, GY, HK, HM, HN, HR, HT, HU, ID, IE, IL, IM, IN, IO, IQ, IR, IS, IT, JE, JM, JO, JP, KE,
        KG, KH, KI, KM, KN, KP, KR, KW, KY, KZ, LA, LB, LC, LI, LK, LR, LS, LT, LU, LV, LY, MA, MC,
        MD, ME, MF, MG, MH, MK, ML, MM, MN, MO, MP, MQ, MR, MS, MT, MU, MV, MW, MX, MY, MZ, NA, NC,
        NE, NF, NG, NI, NL, NO, NP, NR, NU, NZ, OM, PA, PE, PF, PG, PH, PK, PL, PM, PN, PR, PS, PT,
        PW, PY, QA, RE, RO, RS, RU, RW, SA, SB, SC, SD, SE, SG, SH, SI, SJ, SK, SL, SM, SN, SO, SR,
        SS, ST, SV, SX, SY, SZ, TC, TD, TF, TG, TH, TJ, TK, TL, TM, TN, TO, TR, TT, TV, TW, TZ, UA,
        UG, UM, US, UY, UZ, VA, VC, VE, VG, VI, VN, VU, WF, WS, XK, YE, YT, ZA, ZM, ZW}'::text[];
$$;

-- Checks what the approver saw and typed against the plan, and keeps the address for the task.
create or replace function internal.check_approval(
    p_session text, p_proposal bigint, p_refund numeric, p_address jsonb)
returns void
language plpgsql
as $$
declare
    r data.order_request := (select x from data.order_request x where proposal_id = p_proposal);
    v_plan jsonb;
    v_amount text;
begin
    perform from data.customer_order where id = r.order_id for no key update;
    v_plan := internal.request_plan(r);
    v_amount := internal.money(coalesce((v_plan ->> 'refund')::numeric, 0), v_plan ->> 'currency');

    if v_plan -> 'moves_money' = 'true' then
        begin
            perform internal.require_owner(p_session);
        exception when sqlstate 'PT403' then
            raise sqlstate 'PT403' using message =
                format('This cancellation refunds %s, so only an owner may approve it.', v_amount);
        end;
    end if;
    if p_refund <> (case when v_plan -> 'moves_money' = 'true'
                         then (v_plan ->> 'refund')::numeric else 0 end) then
        raise sqlstate 'PT409' using message =
            format('The refund has changed: %s is now due. Look at it again.', v_amount);
    end if;
    if r.change = 'address' and p_address is not null then
        if p_address ->> 'address1' !~ '\S' is not false or p_address ->> 'city' !~ '\S' is not false then
            raise sqlstate 'PT400' using message = 'The address needs a street and a town.';
        elsif (p_address ->> 'country' = any (internal.country_codes())) is not true then
            raise sqlstate 'PT400' using message =
                'Give the country as its two-letter code, such as GB for the United Kingdom.';
        end if;
        update data.order_request set address_parts = p_address where id = r.id;
    end if;
end;
$$;

-- Makes the task for an approved cancellation or address. Returns true if the platform is to carry
-- it out, in which case neither the order nor the customer hears of it until that is confirmed.
create or replace function internal.hand_to_platform(r data.order_request)
returns boolean
language plpgsql
as $$
declare
    o data.customer_order := (select x from data.customer_order x where id = r.order_id);
    v_plan jsonb := internal.request_plan(r);
    v_sends boolean := v_plan -> 'carries_out' = 'true'
                       and (r.change = 'cancel' or r.address_parts is not null);
    v_former text;
begin
    if exists (select from data.platform_task
                where order_id = o.id and status = 'sending' and kind in ('cancel', 'refund')) then
        raise sqlstate 'PT409' using message =
            format('A cancellation or refund of order %s is still on its way to your shop.', o.number);
    end if;
    -- This takes the place of an earlier one that nobody has carried out.
    with replaced as (
        update data.platform_task set status = 'dropped', ended_at = now()
         where order_id = o.id and kind = r.change and status = 'todo' returning former
    )
    select min(former) into v_former from replaced;

    insert into data.platform_task (kind, status, asked_by, order_id, request_id, amount,
                                    refunded_before, moves_money, address, former, is_told)
    select r.change, case when v_sends then 'sending' else 'todo' end, decided_by, o.id, r.id,
           (v_plan ->> 'refund')::numeric, o.refunded, (v_plan ->> 'moves_money')::boolean,
           r.address_parts,
           coalesce(v_former, case r.change when 'cancel' then o.status else o.shipping_address end),
           not v_sends
      from data.proposal where id = r.proposal_id;
    return v_sends;
end;
$$;

-- Part of every import of orders, for cancellations and addresses that staff have yet to enter on the
-- platform. If the imported order agrees, the task ends. If it has shipped, staff are alerted.
-- Otherwise the order keeps what the customer was told.
create or replace function internal.keep_promises()
returns void
language plpgsql
as $$
declare
    t record;
begin
    for t in
        select k.id, k.kind, k.is_told, k.has_shipped, n.code, n.number, said,
               n.has_parcel or said in ('partly_shipped', 'shipped', 'out_for_delivery', 'delivered')
                   as has_left,
               case k.kind
               when 'cancel' then said in ('cancelled', 'refunded')
               -- Staff may reword the address, so it counts as entered if it has changed and has the
               -- same numbers.
               else internal.name_key(translate(n.shipping_address, E'\n', ''))
                        <> coalesce(internal.name_key(translate(k.former, E'\n', '')), '')
                    and not exists (select from regexp_matches(r.address, '\d+', 'g') digits
                                     where strpos(n.shipping_address, digits[1]) = 0) end as agrees
          from data.platform_task k
          join pg_temp.import_order n on n.id = k.order_id
          left join data.order_request r on r.id = k.request_id,
               lateral (select coalesce(n.stated_status, n.implied_status)) x (said)
         where k.status = 'todo' and k.kind in ('cancel', 'address')
    loop
        if t.agrees then
            perform internal.finish_task(t.id);
        elsif t.said in ('cancelled', 'refunded') then
            update data.platform_task set status = 'dropped', ended_at = now(), former = null
             where id = t.id;
        elsif t.has_left then
            update pg_temp.import_order
               set stated_status = case when internal.status_rank(t.said) > internal.status_rank('processing')
                                        then t.said else 'shipped' end
             where code = t.code and t.kind = 'cancel';
            update data.platform_task set has_shipped = true where id = t.id;
            perform internal.raise_alert(
                'request', format('Order %s has shipped, though %s was approved', t.number,
                                  case t.kind when 'cancel' then 'its cancellation' else 'a new address' end),
                'The change was never entered in your shop. Stop the parcel, or tell the customer.',
                '/staff#/approvals')
              where not t.has_shipped;
        elsif t.is_told and t.kind = 'cancel' then
            update pg_temp.import_order set stated_status = 'cancelled', implied_status = 'cancelled'
             where code = t.code;
        elsif t.is_told then
            update pg_temp.import_order set shipping_address = null where code = t.code;
        end if;
    end loop;
end;
$$;

-- An order's money, and what has been asked of the platform for it.
create or replace function internal.order_on_platform(p_order bigint)
returns jsonb
language sql stable
as $$
    select jsonb_build_object(
               'refunded', o.refunded, 'currency', o.currency,
               'refundable', case when o.refunds_itself and o.platform_key is not null
                                       and exists (select from data.platform where writes_orders)
                                  then greatest(o.paid - o.refunded, 0) end,
               'tasks', array(select internal.task_json(t) from data.platform_task t
                               where order_id = o.id and status <> 'dropped' order by id))
      from data.customer_order o where o.id = p_order;
$$;

-- For the card of a request.
create or replace function staff.get_request_plan(p_session text, p_proposal bigint)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
declare
    r data.order_request := (select x from data.order_request x where proposal_id = p_proposal);
begin
    perform internal.require_staff(p_session);
    if r.id is null then
        raise sqlstate 'PT404' using message = 'There is no such request.';
    end if;
    return internal.request_plan(r) || jsonb_build_object(
        'typed_address', r.address,
        'old_address', (select shipping_address from data.customer_order
                         where id = r.order_id and r.change = 'address'));
end;
$$;

create or replace function staff.get_order_on_platform(p_session text, p_order bigint)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
begin
    perform internal.require_staff(p_session);
    if not exists (select from data.customer_order where id = p_order) then
        raise sqlstate 'PT404' using message = 'There is no such order.';
    end if;
    return internal.order_on_platform(p_order);
end;
$$;

-- WooCommerce writes a sum with the decimals that the shop uses. Shopify writes "14.0" in any currency.
create or replace function internal.refund_decimals(o data.customer_order)
returns int
language sql immutable
as $$
    select case when o.platform_key ^@ 'woocommerce:' then scale(o.paid)
                when o.currency ~ 'BIF|CLP|DJF|GNF|ISK|JPY|KMF|KRW|PYG|RWF|UGX|VND|VUV|XAF|XOF|XPF' then 0
                when o.currency ~ 'BHD|IQD|JOD|KWD|LYD|OMR|TND' then 3 else 2 end;
$$;

-- `p_refundable` is what the owner had on screen, so a second tap or a second person refunds nothing.
create or replace function staff.refund_order(
    p_session text, p_order bigint, p_amount numeric, p_refundable numeric)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    o data.customer_order;
    v_refundable numeric;
begin
    select * into o from data.customer_order where id = p_order for no key update;
    v_refundable := staff.get_order_on_platform(p_session, p_order) ->> 'refundable';
    if v_refundable is null then
        raise sqlstate 'PT409' using message =
            'This order can only be refunded in your shop: write-back is off, or its payment method '
            'cannot send money back.';
    elsif exists (select from data.platform_task
                   where order_id = p_order and amount is not null and status in ('sending', 'todo')) then
        raise sqlstate 'PT409' using message = 'Another refund of this order is still open.';
    elsif p_refundable <> v_refundable then
        raise sqlstate 'PT409' using message = format(
            'The order has changed: %s can now be refunded.', internal.money(v_refundable, o.currency));
    elsif p_amount <= 0 or p_amount > v_refundable
          or p_amount <> round(p_amount, internal.refund_decimals(o)) then
        raise sqlstate 'PT400' using message = format(
            'Give an amount of money up to %s.', internal.money(v_refundable, o.currency));
    end if;

    insert into data.platform_task (kind, status, asked_by, order_id, request_id, amount, refunded_before)
    values ('refund', 'sending', internal.staff_name(v_owner), p_order,
            (select max(id) from data.order_request where order_id = p_order and proposal_id is not null),
            round(p_amount, internal.refund_decimals(o)), o.refunded);
    perform internal.audit(v_owner, 'order.refund', jsonb_build_object('id', p_order, 'amount', p_amount));
    return internal.order_on_platform(p_order);
end;
$$;

-- An erased customer's addresses go from her tasks, and her webhooks that still wait are dropped.
create or replace function internal.erase_platform_traces(p data.person)
returns void
language sql
as $$
    update data.platform_task
       set address = null, former = null, reason = null,
           status = case status when 'done' then status else 'dropped' end
     where order_id = any (p.orders) and kind = 'address';
    update data.order_request set address_parts = null where order_id = any (p.orders);
    delete from data.platform_delivery where p.email is not null and record::text ~* p.pattern;
$$;
