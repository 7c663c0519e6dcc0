#include "shop/mail_account.h"

#include <string.h>

static struct mail_server server_of(const MailAccount *account, const char *set, const char *key)
{
    json_object *stored = set ? NULL : account->stored;

    return (struct mail_server){
        .url = set ?: json_get_text(stored, key),
        .login = json_get_text(stored, "login"),
        .password = json_get_text(stored, "password"),
        .token = json_get_text(stored, "access_token"),
    };
}

/* MAIL_FROM may be "Name <address>". The name shown is always the shop's. */
static char *bare_address(const char *mailbox)
{
    const char *open = strrchr(mailbox, '<'), *start = open ? open + 1 : mailbox;

    return g_strndup(start, strcspn(start, ">"));
}

MailAccount *mail_account_new(const Settings *settings, json_object *stored)
{
    MailAccount *account = g_new(MailAccount, 1);

    *account = (MailAccount){settings, stored};
    account->smtp = server_of(account, settings->smtp_url, "smtp_url");
    account->address = settings->mail_from ? bare_address(settings->mail_from)
                                           : g_strdup(json_get_text(stored, "address"));
    return account;
}

void mail_account_free(MailAccount *account)
{
    json_object_put(account->stored);
    g_free(account->address);
    g_free(account);
}
