-- Rows that need a second look, bills for goods that are already in stock, and what a reversal
-- needs to know.

-- Why the row may have been misread. It cannot be approved until a person has checked it.
alter table data.proposal_line add doubt text;

-- The unit cost that a movement set, and the one that it replaced.
alter table data.stock_movement add unit_cost numeric, add cost_before numeric;

-- Movements before this time are in another unit.
alter table data.product add unit_changed_at timestamptz;

-- The part of a bill's row that an earlier movement had already put in stock.
create table data.bill_cover (
    proposal_id bigint not null,
    line_no int not null,
    movement_id bigint not null references data.stock_movement on delete cascade,
    quantity numeric not null check (quantity > 0),
    primary key (proposal_id, line_no, movement_id),
    foreign key (proposal_id, line_no) references data.proposal_line on delete cascade
);
create index on data.bill_cover (movement_id);

-- A bill that may have been entered before is looked for by its number, its date or its total.
drop index data.proposal_upper_idx;
create index on data.proposal (internal.name_key(detail ->> 'number')) where kind = 'bill';
create index on data.proposal ((detail -> 'total')) where kind = 'bill';
