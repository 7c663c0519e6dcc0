-- Where products and orders come from.

-- The platform's own name for a variant, by which it is known again if it has no SKU.
alter table data.product add source_key text;
create index on data.product (source_key) where source_key is not null;

-- When the sender last changed the order, by the sender's clock. Older news is ignored.
alter table data.customer_order add source_updated_at timestamptz;
create index on data.customer_order (placed_at desc nulls last, id desc);

-- The platform that reported the parcel, and that may therefore withdraw it.
alter table data.shipment add reported_by text;
create index on data.shipment (upper(tracking_number) collate "C");

create table data.import_source (
    name text primary key check (name in ('file', 'api', 'shopify', 'woocommerce')),
    heard_at timestamptz,
    summary text,
    refused_at timestamptz,
    refusal text
);

-- Without it, deleting the demo's conversations would scan the table once for each of them.
create index on data.conversation (successor_id) where successor_id is not null;
