/* The shop's mail account: IMAP_URL, SMTP_URL and MAIL_FROM where set, else the console's. */
#pragma once

#include "base/json.h"
#include "base/settings.h"
#include "clients/mail_server.h"
#include "clients/microsoft.h"
#include "db/db.h"

typedef struct mail_account {
    const Settings *settings;
    json_object *stored;
    struct mail_server imap, smtp;
    struct microsoft_app app; /* its `client` is NULL where a password is used */
    char *address;            /* that mail is sent from; not NULL if smtp.url is not */
} MailAccount;

/* Takes over `stored`: the reply of internal.mail_account, or NULL to go by the settings alone. */
MailAccount *mail_account_new(const Settings *settings, json_object *stored);
void mail_account_free(MailAccount *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MailAccount, mail_account_free)

bool mail_account_can_send(const Settings *settings, Db *db);

/* Gets a new access token if the old one is about to lapse. `*tokens` is then what to store. */
bool mail_account_renew(MailAccount *account, Http *http, json_object **tokens, GError **error);

/* Logs in to both servers. Gives {imap, smtp}, each null for no server, or else {error}. */
json_object *mail_account_test(MailAccount *account, Http *http);
