#include "shop/mail_account.h"

#include <string.h>

#include "clients/courier.h"
#include "clients/imap.h"

static struct mail_server server_of(const MailAccount *account, const char *set, const char *key)
{
    json_object *stored = set ? NULL : account->stored;

    return (struct mail_server){
        .url = set ?: json_get_text(stored, key),
        .login = json_get_text(stored, "login"),
        .password = json_get_text(stored, "password"),
        .token = json_get_text(stored, "access_token"),
        .ca_file = account->settings->ssl_cert_file,
    };
}

/* MAIL_FROM may be "Name <address>". The name shown is always the shop's. */
static char *bare_address(const char *mailbox)
{
    const char *open = strrchr(mailbox, '<'), *start = open ? open + 1 : mailbox;

    return g_strndup(start, strcspn(start, ">"));
}

static void name_servers(MailAccount *account)
{
    account->imap = server_of(account, account->settings->imap_url, "imap_url");
    account->smtp = server_of(account, account->settings->smtp_url, "smtp_url");
}

MailAccount *mail_account_new(const Settings *settings, json_object *stored)
{
    MailAccount *account = g_new(MailAccount, 1);

    *account = (MailAccount){settings, stored};
    name_servers(account);
    account->app =
        (struct microsoft_app){settings->microsoft_login_url, json_get_text(stored, "oauth_tenant"),
                               json_get_text(stored, "oauth_client")};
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

bool mail_account_can_send(const Settings *settings, Db *db)
{
    g_autoptr(json_object) stored =
        settings->smtp_url ? NULL
                           : db_call(db, "select common.has_mail_server()", DB_NO_ARGS, NULL);

    return settings->smtp_url || json_get_bool(stored, "has_one");
}

bool mail_account_renew(MailAccount *account, Http *http, json_object **tokens, GError **error)
{
    const char *refresh_token = json_get_text(account->stored, "refresh_token");

    if (!json_get_bool(account->stored, "is_stale"))
        return true;
    if (!refresh_token)
        return fail(error, ERROR_UNAUTHENTICATED, "Nobody has signed in to Microsoft yet.");
    if (!(*tokens = microsoft_renew(http, &account->app, refresh_token, error)))
        return false;
    json_set_text(account->stored, "access_token", json_get_text(*tokens, "access_token"));
    name_servers(account);
    return true;
}

static bool greet_imap(const struct mail_server *server, GError **error)
{
    g_autoptr(Imap) imap = imap_open(server, &(struct imap_counters){0}, error);

    return imap != NULL;
}

static json_object *try_server(const struct mail_server *server,
                               bool (*greet)(const struct mail_server *, GError **),
                               const GError *earlier)
{
    g_autoptr(GError) error = earlier ? g_error_copy(earlier) : NULL;

    if (!server->url)
        return NULL;
    if (!error)
        greet(server, &error);
    return json_texts("error", error ? error->message : NULL, NULL);
}

json_object *mail_account_test(MailAccount *account, Http *http)
{
    g_autoptr(json_object) tokens = NULL;
    g_autoptr(GError) error = NULL;
    json_object *findings = json_object_new_object();

    mail_account_renew(account, http, &tokens, &error);
    json_set(findings, "imap", try_server(&account->imap, greet_imap, error));
    json_set(findings, "smtp", try_server(&account->smtp, courier_greet, error));
    return findings;
}
