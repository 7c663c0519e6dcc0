-- Embeddings of the FAQ, computed in the background and kept for every worker.

create or replace function internal.faq_phrasings(p_entry data.faq_entry)
returns jsonb
language sql immutable
as $$
    select to_jsonb(p_entry.question || p_entry.examples[:63]);
$$;

-- A few of the entries that have no embedding by this model; at random, so that two processes
-- at work on them seldom pick the same.
create or replace function jobs.unembedded_entries(p_model text)
returns jsonb
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
as $$
begin
    return jsonb_build_object('entries', (
        select coalesce(jsonb_agg(pending), '[]')
          from (select id, revision, internal.faq_phrasings(e) as texts
                  from data.faq_entry e
                 where not exists (select from data.faq_embedding
                                    where entry_id = e.id and model = p_model)
                 order by random()
                 limit 4) pending));
end;
$$;

-- Takes [{id, revision, vector}]. Workers are told when the last is in, so they reload only once.
create or replace function jobs.store_embeddings(p_model text, p_entries jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_is_complete boolean;
begin
    insert into data.faq_embedding (entry_id, model, vector)
    select e.id, p_model, decode(given.vector, 'base64')
      from jsonb_to_recordset(p_entries) as given (id text, revision int, vector text)
      join data.faq_entry e using (id, revision)
       for share of e
        on conflict (entry_id) do update set model = excluded.model, vector = excluded.vector;

    v_is_complete := jobs.unembedded_entries(p_model) -> 'entries' = '[]';
    if v_is_complete then
        update data.shop set faq_version = faq_version + 1;
    end if;
    return jsonb_build_object('is_complete', v_is_complete);
end;
$$;
