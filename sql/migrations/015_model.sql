-- What the owner tells a model, and what the fact check keeps for the owner to review.

alter table data.shop
    add column house_rules text not null default '' check (length(house_rules) <= 1000),
    -- The language of the shop's pages and products, in which a model must word its searches.
    add column language text not null default 'en' check (language ~ '^[a-z]{2}$');

-- The answer as far as it was written. `text` has the words at fault.
alter table data.fact_catch add column answer text;

-- A sentence that was shown, though few of its words are in the evidence.
create table data.review_mark (
    turn_id bigint not null references data.turn on delete cascade,
    sentence text not null,
    primary key (turn_id, sentence)
);

-- Why the model last failed, in words for the owner.
alter table data.model_state add column failure text;
