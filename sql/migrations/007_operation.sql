-- Operation: incoming mail, repeated requests, imports beside live traffic, and upgrades.

create schema mail_in; -- for `shopdesk mail-in`, which the host's mail server runs

-- The reply to a write that came with an Idempotency-Key. It is encrypted for its caller.
create table data.remembered_reply (
    id text collate "C" primary key,
    sealed text not null,
    created_at timestamptz not null default now()
);
create index on data.remembered_reply (created_at);

-- An update of a uniquely indexed column blocks new references to its row, so a ticket about an
-- order or product would wait for an import to commit. PostgreSQL takes no such lock for a partial
-- index, hence these conditions, which are always true.
alter table data.customer_order drop constraint customer_order_code_key;
create unique index customer_order_code_key on data.customer_order (code) where 0 < 1;
alter table data.product drop constraint product_sku_key;
create unique index product_sku_key on data.product (sku) where 0 < 1;

-- The version of the program that migrated last. An older program refuses to migrate.
alter table data.shop add program_version text;

-- The functions that `migrate` defined last time. It drops those that it no longer defines.
create table data.defined_function (name text primary key);

-- Version 0.1.0 kept no such record, so these are the functions that it defined.
insert into data.defined_function
select schema || '.' || unnest(names::text[]) from (values
    ('admin', '{add_token, add_user, begin_import, examine, export_faq, export_orders,
        export_products, grant_reports, hold_probe_stream, issue_first_link, issue_link,
        note_bounce, receive_mail, set_report_password}'),
    ('agent', '{begin_turn, catalogue_share, claim_model_trial, confirm_change, contact_need,
        create_ticket, draft_reorder, escalate, find_products, finish_turn, model_answered,
        model_failed, open_issues, order_status, own_tickets, propose_stock, record_catch,
        release_lease, renew_lease, request_change, resend_code, save_contact,
        stock_shortlist, verify_code, watch_stock}'),
    ('common', '{authenticate, await_doctor, faq, metrics, schema_state}'),
    ('customer', '{add_attachment, ask_for_person, confirm_solved, desk_state, get_attachment,
        get_widget, identity_secret, leave_handoff, prove_identity, rate_answer,
        rate_ticket, read_conversation, reset_conversation, resume, save_contact, shop}'),
    ('intake', '{advance, begin_webhook, finish, hear, note_refusal, prepare}'),
    ('internal', '{add_new_orders, add_ticket_words, add_token, add_turn, add_user, after_open_time,
        allow, analytics, analyze_orders, announce_decision, announce_escalation,
        announce_reply, announce_stock, announce_ticket, anyone_online, apply_bill,
        apply_delivery, apply_order_change, apply_reorder, apply_stock, attachment, audit,
        begin_export, begin_import, bill_warnings, catalogue_stem, cell_phrases, challenge,
        check_orders, check_rows, checked_email, checked_tags, complete_order_numbers,
        confirm_ticket, conversations_of, count_stock, count_tickets, create_new_products,
        customer_reply, customer_text, day_name, decide, disputes_resolution, draft_request,
        drop_outdated_orders, earlier_bill, end_escalation, enqueue, erase_conversations,
        erase_mentions, erase_tickets, escalate, escalation_for_customer,
        escalation_summary, estimate_tokens, exported_number, exported_time, faq_phrases,
        faq_phrasings, faq_text, fill_orders, find_order, find_purchase, finish_orders,
        first_owner, follow_chat, follow_successor, forget_tallies, form_values,
        gather_orders, gather_variants, guard_ledger, guard_proposal, guard_stock,
        guard_stock_history, history, implied_status, import_column, import_faq,
        import_place, index_ticket, is_desk, is_live, is_on_sale, is_owner,
        is_shopping_word, issue_link, keep_email, keep_handed_off, keep_ticket_times,
        keep_unread_address, known_stem, learn_spellings, lease_end, letters_of,
        limit_client, line_name, line_obstacle, line_warnings, link_shipment,
        lock_conversation, lock_escalation, lock_live_conversation, lock_proposal,
        lock_session, lock_ticket, lock_turn_conversation, lost_demand, mail_customer,
        mail_staff, mailed_ticket, match_products, match_variants, match_words,
        means_latest, mentioned_order, mentioned_product, merge_faq, merge_order_items,
        merge_products, merge_shipments, merge_some_orders, merged_status, message_json,
        metric, model_states, money, move_rows, nearest_stem, new_reference, next_opening,
        note_import, note_missed_sale, note_seen_stock, note_unanswered, on_order,
        open_conversation, open_import_kind, open_ticket, order_for_staff, order_in_full,
        order_progress, order_statuses, order_summary, own_order, page_of, post_message,
        post_to_ticket_chat, price_wish, product_summary, product_terms,
        products_by_availability, products_matching, products_missed, products_named,
        products_priced, progress_by_address, proposal_json, proposal_revision,
        proposal_rows, proposal_warnings, propose, purchase_json, purchase_status,
        queue_mail, queue_position, raise_faq_version, read_faq_entry, refuse_escalation,
        refuse_import, reject_order_change, remove_demo_catalogue,
        remove_demo_conversations, reorder_needs, report_period, report_views,
        request_payload, require_desk, require_one_of, require_owner, require_staff,
        require_unused_email, response_hours, restock_date, revise_faq_entry, save_variants,
        search_query, search_tickets, search_words, set_shipments, settle_repeated_variants,
        shop_date, shop_time, shortlist, spellings, split_words, staff_name, stage_faq,
        stage_orders, stage_products, start_session, status_rank, stem, stock_json,
        stock_stems, take_ticket, take_unanswered, terms_query, thread_key,
        ticket_condition, ticket_for_customer, ticket_for_escalation, ticket_payload,
        ticket_summary, ticket_thread, to_origin, total_stock, tracking_url, transcript,
        turn_conversation, turn_outcome, typed_addresses, update_known_orders, wait_minutes,
        why_ineligible, why_not_request, withdraw_request, words_of}'),
    ('jobs', '{announce_mail, claim_deliveries, run_timer, settle_delivery, store_embeddings,
        timers, unembedded_entries}'),
    ('staff', '{add_endpoint, add_faq_entry, add_ticket_note, add_token, add_user, agent_dashboard,
        approve_proposal, begin_import, begin_password_change, begin_sign_in,
        claim_escalation, count_product, decide_request, delete_faq_entry,
        delete_saved_reply, discard_delivery, edit_faq_entry, edit_proposal, erase_customer,
        export_customer, export_faq, export_orders, export_products, fail_sign_in,
        finish_sign_in, get_attachment, get_escalation, get_hours, get_order, get_product,
        get_proposal, get_purchase, get_settings, get_setup, get_stock, get_ticket,
        import_sources, issue_link, list_audit, list_escalations, list_faq, list_orders,
        list_outbox, list_products, list_proposals, list_reports, list_saved_replies,
        list_stock, list_team, list_tickets, list_unanswered, mail_purchase, mark_typing,
        me, open_report, privacy_settings, proposal_file, pulse, purchasing,
        receive_purchase, redeem_link, reject_proposal, release_escalation, remove_demo,
        remove_endpoint, renew_identity_secret, reply_to_escalation, reply_to_ticket,
        retry_deliveries, reverse_movement, save_order, save_product, save_reply,
        save_supplier, set_hours, set_password, set_presence, set_reorder_rules,
        set_retention, set_settings, set_stock_terms, settle_unanswered, sign_out,
        tick_setup_step, ticket_dashboard, update_member, update_profile, update_purchase,
        update_ticket}'),
    ('timer', '{apply_retention, expire_escalations, forget_allowances, forget_challenges,
        forget_deliveries, mark_overdue_tickets, tally_turns}')
) released (schema, names);
