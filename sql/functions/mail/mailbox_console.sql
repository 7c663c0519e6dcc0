-- The owner's side of the mail account. No reply of a route holds a password or a token.

create or replace function staff.get_mailbox(p_session text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_owner(p_session);
    select jsonb_build_object(
               'address', address, 'imap_url', imap_url, 'smtp_url', smtp_url, 'login', login,
               'oauth_tenant', oauth_tenant, 'oauth_client', oauth_client,
               'has_secret', coalesce(password, refresh_token) is not null,
               'started_at', started_at, 'checked_at', checked_at, 'read_error', read_error,
               'send_error', send_error, 'answered_reasons', answered_reasons)
      from data.mailbox;
$$;

-- For the worker that tests the connection, or signs in to Microsoft.
create or replace function staff.mail_account(p_session text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_owner(p_session);
    select internal.mail_account(m) from data.mailbox m;
$$;

create or replace function internal.check_mailbox(m data.mailbox)
returns void
language plpgsql immutable
as $$
declare
    v_server constant text := '([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?';
    v_fault text := case
        when coalesce(m.imap_url, m.smtp_url) is null then 'Name a server to read from or send by.'
        when m.imap_url !~ ('^imaps?://' || v_server || '(/[^[:space:][:cntrl:];?#]*)?$')
        then 'The IMAP server must be given like imaps://imap.example.com/INBOX, with no login.'
        when m.smtp_url !~ ('^smtps?://' || v_server || '$')
        then 'The SMTP server must be given like smtps://smtp.example.com, with no login.'
        when (m.login || coalesce(m.password, '')) ~ '[[:cntrl:]]'
        then 'The login and the password must be on one line.'
        when m.oauth_client !~ '^[\w-]+$' or m.oauth_tenant !~ '^\w[\w.-]*$'
        then 'Copy the application ID and the directory ID from the app’s page at Microsoft.'
        when m.oauth_client is not null and m.imap_url is null
        then 'Microsoft 365 needs its IMAP server named.'
        when m.oauth_client is null and m.password is null
        then 'Enter the password. It is asked for again when a server or the login changes.' end;
begin
    if v_fault is not null then
        raise sqlstate 'PT400' using message = v_fault;
    end if;
end;
$$;

-- A stored secret is kept only for the same servers and login, so it cannot be sent elsewhere.
create or replace function staff.save_mailbox(p_session text, p_account jsonb)
returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    v_owner bigint := internal.require_owner(p_session);
    o data.mailbox := (select x from data.mailbox x for update);
    m data.mailbox := jsonb_populate_record(null::data.mailbox, (
        select jsonb_object_agg(key, nullif(case key when 'password' then value else btrim(value) end, ''))
          from jsonb_each_text(p_account)
         where key = any ('{address,imap_url,smtp_url,login,password,oauth_tenant,oauth_client}')));
    v_is_same boolean;
begin
    m.address := internal.checked_email(m.address);
    m.login := coalesce(m.login, m.address);
    m.oauth_tenant := case when m.oauth_client is not null
                           then coalesce(m.oauth_tenant, 'organizations') end;
    v_is_same := (split_part(m.imap_url, '/', 3), m.smtp_url, m.login, m.oauth_tenant, m.oauth_client)
        is not distinct from
                 (split_part(o.imap_url, '/', 3), o.smtp_url, o.login, o.oauth_tenant, o.oauth_client);
    m.password := case when m.oauth_client is null
                       then coalesce(m.password, case when v_is_same then o.password end) end;
    perform internal.check_mailbox(m);

    update data.mailbox
       set (address, imap_url, smtp_url, login, password, oauth_tenant, oauth_client) =
           (m.address, m.imap_url, m.smtp_url, m.login, m.password, m.oauth_tenant, m.oauth_client),
           refresh_token = case when v_is_same then refresh_token end,
           access_token = case when v_is_same then access_token end,
           access_until = case when v_is_same then access_until
                               when m.oauth_client is not null then '-infinity' end,
           device_code = null, due_at = now(), revision = revision + 1;
    perform internal.try_mail_again();
    perform internal.audit(v_owner, 'mailbox.saved', jsonb_build_object('address', m.address));
    return staff.get_mailbox(p_session);
end;
$$;

-- Chooses the reasons for which mail is answered without staff. All others need a person's decision.
create or replace function staff.answer_at_once(p_session text, p_reasons jsonb)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.audit(internal.require_owner(p_session), 'mailbox.answers',
                          jsonb_build_object('reasons', p_reasons));
    select internal.require_one_of('reason', coalesce(reason, ''),
                                   'order_status', 'product_question', 'policy_question')
      from jsonb_array_elements_text(p_reasons) reason;
    update data.mailbox set answered_reasons = array(select distinct jsonb_array_elements_text(p_reasons));
    select staff.get_mailbox(p_session);
$$;

-- What arrives meanwhile is not taken later: connecting again starts from then.
create or replace function staff.disconnect_mailbox(p_session text)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.audit(internal.require_owner(p_session), 'mailbox.disconnected');
    update data.mailbox
       set folder_key = case when imap_url is null then folder_key end,
           address = null, imap_url = null, smtp_url = null, login = null, password = null,
           oauth_tenant = null, oauth_client = null, device_code = null, refresh_token = null,
           access_token = null, access_until = null, read_error = null, failing_since = null,
           paused_until = null, send_error = null, due_at = now(), revision = revision + 1;
    select internal.clear_alert('reading mail'), internal.clear_alert('sending mail');
    select staff.get_mailbox(p_session);
$$;

-- `p_reply` is Microsoft's: a device code to begin with, and the tokens in the end.
create or replace function staff.note_mail_sign_in(p_session text, p_reply jsonb)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_owner(p_session);
    update data.mailbox set device_code = p_reply ->> 'device_code', due_at = now(),
                            revision = revision + 1;
    select internal.keep_mail_tokens(p_reply), internal.try_mail_again()
     where p_reply ? 'access_token';
$$;

-- After a test that went well, nothing waits for its next try.
create or replace function staff.retry_mailbox(p_session text)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.require_owner(p_session);
    select internal.try_mail_again();
    update data.mailbox set due_at = now() where read_error is not null;
$$;

create or replace function common.has_mail_server()
returns jsonb
language sql stable security definer set search_path = pg_catalog, pg_temp
as $$
    select jsonb_build_object('has_one', smtp_url is not null) from data.mailbox;
$$;
