-- E-mail addresses: which are accepted, and how they are found in text.

-- An address ends up in mail headers, so it may hold none of their syntax.
create or replace function internal.is_email(p_text text)
returns boolean
language sql immutable
as $$
    select length(p_text) <= 254
       and p_text ~ format('^%1$s@%1$s\.%1$s$', '[^@[:space:][:cntrl:]<>(),;:"\\\[\]]+');
$$;

-- The address as it is stored, or a refusal.
create or replace function internal.checked_email(p_email text)
returns text
language plpgsql immutable
as $$
begin
    if not internal.is_email(btrim(p_email)) then
        raise sqlstate 'PT400' using message = 'That does not look like an e-mail address.';
    end if;
    return lower(btrim(p_email));
end;
$$;

-- Finds an address in a message, as fcgi-app/text/email.c does. A match always passes is_email().
create or replace function internal.email_pattern()
returns text
language sql immutable
as $$
    select '\w[\w.%+''-]{0,63}@(?:[\w-]{1,40}\.){1,4}\w{2,20}';
$$;
