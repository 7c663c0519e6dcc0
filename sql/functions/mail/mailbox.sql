-- Reading the connected mailbox: whose turn it is, and how far it has been read.

-- Gives the account, if it is time to read and no other host is at it. Otherwise null.
create or replace function jobs.claim_mailbox(p_has_imap_url boolean)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.mailbox m set due_at = now() + interval '150 seconds'
     where due_at <= now() and (p_has_imap_url or imap_url is not null or read_error is not null)
       and (p_has_imap_url or oauth_client is null or refresh_token is not null)
    returning internal.mail_account(m);
$$;

create or replace function internal.keep_mail_tokens(p_tokens jsonb)
returns void
language sql
as $$
    update data.mailbox
       set access_token = p_tokens ->> 'access_token', device_code = null,
           refresh_token = coalesce(p_tokens ->> 'refresh_token', refresh_token),
           access_until = now() + (p_tokens ->> 'expires_in')::int * interval '1 second'
     where oauth_client is not null;
$$;

create or replace function jobs.keep_mail_tokens(p_tokens jsonb)
returns void
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    select internal.keep_mail_tokens(p_tokens);
$$;

-- A folder that is new to the shop is read from now on. One that the server has renumbered is
-- gone through again, for what arrived lately; a mail seen before is known by its Message-ID.
create or replace function jobs.place_in_folder(p_key text, p_validity bigint, p_next_uid bigint)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.mailbox
       set folder_key = p_key, started_at = now(), checked_at = now(), uid_validity = p_validity,
           next_uid = p_next_uid, rescan_below = null, tries = 0
     where folder_key is distinct from p_key;
    update data.mailbox
       set uid_validity = p_validity, next_uid = 1, rescan_below = p_next_uid, tries = 0,
           rescan_since = greatest(date_trunc('second', started_at), checked_at - interval '1 day')
     where uid_validity <> p_validity or next_uid > p_next_uid;
    select jsonb_build_object('next_uid', next_uid) from data.mailbox;
$$;

-- Counts a try at a mail, and gives the count. Null for an old mail that is to be passed over.
create or replace function jobs.try_mail(p_uid bigint, p_arrived_at timestamptz)
returns jsonb
language sql security definer set search_path = pg_catalog, pg_temp
as $$
    update data.mailbox
       set tries = case when next_uid = p_uid then tries + 1 else 1 end, next_uid = p_uid
     where (p_uid < rescan_below and p_arrived_at < rescan_since) is not true
    returning jsonb_build_object('tries', tries);
$$;

-- Stores the mail and moves on, in one transaction. `p_mail` is {} if nothing could be read.
create or replace function jobs.take_mail(p_uid bigint, p_mail jsonb)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
    if not p_mail ? 'id' then
        perform internal.raise_alert(
            'ticket', 'A mail in the mailbox could not be read',
            'Not even its sender could be made out. Look for it in the mailbox itself.',
            '/staff#/inbox');
    -- Moving to another server can make years of mail look as if it had just arrived.
    elsif not exists (select from data.mailbox
                       where p_uid < rescan_below and to_timestamp((p_mail ->> 'written_at')::bigint)
                                                      < rescan_since - interval '1 day') then
        perform internal.receive_mail(p_mail);
    end if;
    update data.mailbox set next_uid = p_uid + 1, tries = 0;
end;
$$;

-- A refused login is told of at once, and tried seldom lest the account be locked. Other faults
-- often pass, and are told of after five minutes. `p_claim` is the `due_at` that the claim gave.
-- If that has changed, as when the owner saves a password, the round's outcome says nothing of the
-- account as it now is, and is dropped.
create or replace function jobs.release_mailbox(
    p_claim timestamptz, p_next_uid bigint, p_is_done boolean, p_error text, p_is_refused boolean)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
declare
    m data.mailbox;
begin
    update data.mailbox
       set tries = case when p_next_uid > next_uid then 0 else tries end,
           next_uid = greatest(next_uid, p_next_uid), read_error = p_error,
           checked_at = case when p_is_done and p_error is null then now() else checked_at end,
           failing_since = case when p_error is not null then coalesce(failing_since, now()) end,
           due_at = now() + case when p_is_refused then interval '5 minutes'
                                 when p_is_done or p_error is not null then interval '10 seconds'
                                 else interval '0' end
     where due_at = p_claim
    returning * into m;

    if not found then
        return;
    elsif p_error is null then
        perform internal.clear_alert('reading mail');
    elsif p_is_refused or m.failing_since < now() - interval '5 minutes' then
        perform internal.raise_alert('connection', 'The mailbox cannot be read', p_error,
                                     '/staff#/mailbox', 'reading mail');
    end if;
end;
$$;
