-- Tracking links for the common carriers.

-- Null unless the carrier is known, by name or by a form of number that only it uses. DPD's
-- British network has a site of its own, which the others know nothing of.
create or replace function internal.tracking_url(p_carrier text, p_number text, p_is_british boolean)
returns text
language plpgsql immutable
as $$
declare
    v_number text := upper(translate(p_number, ' -', ''));
    v_carrier text := translate(lower(p_carrier), ' -_.®', '');
begin
    if v_number !~ '^[A-Z0-9]+$' then
        return null;
    end if;
    v_carrier := coalesce(nullif(v_carrier, 'other'), case
        when v_number like '1Z%' and length(v_number) = 18 then 'ups'
        when v_number ~ '^(9[2-5][0-9]{20}|[A-Z]{2}[0-9]{9}US)$' then 'usps'
    end);
    return case
        when v_carrier like 'usps%' or v_carrier = 'unitedstatespostalservice'
            then 'https://tools.usps.com/go/TrackConfirmAction?tLabels='
        when v_carrier like 'ups%' or v_carrier = 'unitedparcelservice'
            then 'https://www.ups.com/track?tracknum='
        when v_carrier like 'fedex%' or v_carrier = 'federalexpress'
            then 'https://www.fedex.com/fedextrack/?trknbr='
        when v_carrier like 'dhl%'
            then 'https://www.dhl.com/global-en/home/tracking.html?submit=1&tracking-id='
        when v_carrier like 'royalmail%'
            then 'https://www.royalmail.com/track-your-item#/tracking-results/'
        when v_carrier like 'canadapost%'
            then 'https://www.canadapost-postescanada.ca/track-reperage/en#/search?searchFor='
        when v_carrier in ('australiapost', 'auspost')
            then 'https://auspost.com.au/mypost/track/#/details/'
        when v_carrier like 'dpdlocal%' then 'https://track.dpdlocal.co.uk/search?reference='
        when v_carrier in ('dpduk', 'dpdcouk') or v_carrier = 'dpd' and p_is_british
            then 'https://track.dpd.co.uk/search?reference='
        when v_carrier in ('dpd', 'dpdde') then 'https://tracking.dpd.de/status/en_US/parcel/'
        when v_carrier = 'gls' then 'https://gls-group.eu/EU/en/parcel-tracking?match='
        when v_carrier = 'evri' then 'https://www.evri.com/track/parcel/'
        when v_carrier in ('laposte', 'colissimo')
            then 'https://www.laposte.fr/outils/suivre-vos-envois?code='
        when v_carrier = 'delhivery' then 'https://www.delhivery.com/track/package/'
    end || v_number;
end;
$$;

-- A link that the shop gave is kept. One made here follows the carrier.
create or replace function internal.link_shipment()
returns trigger
language plpgsql
as $$
declare
    v_is_british boolean := new.carrier ~* '^dpd$' and (
        select shop.currency = 'GBP' or shop.time_zone = 'Europe/London'
               or shipping_address ~* '\m(GB|UK|United Kingdom)$'
          from data.customer_order o, data.shop where o.id = new.order_id);
begin
    if new.tracking_url is null
       or new.carrier <> old.carrier and new.tracking_url = old.tracking_url
          and old.tracking_url in (internal.tracking_url(old.carrier, old.tracking_number, true),
                                   internal.tracking_url(old.carrier, old.tracking_number, false)) then
        new.tracking_url := internal.tracking_url(new.carrier, new.tracking_number, v_is_british);
    end if;
    return new;
end;
$$;

create or replace trigger link_shipment before insert or update on data.shipment
for each row execute function internal.link_shipment();
