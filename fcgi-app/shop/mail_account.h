/* The shop's mail account: IMAP_URL, SMTP_URL and MAIL_FROM where set, else the console's. */
#pragma once

#include "base/json.h"
#include "base/settings.h"
#include "clients/mail_server.h"

typedef struct mail_account {
    const Settings *settings;
    json_object *stored;
    struct mail_server imap, smtp;
    char *address; /* that mail is sent from; not NULL if smtp.url is not */
} MailAccount;

/* Takes over `stored`: the row of data.mailbox, or NULL to go by the settings alone. */
MailAccount *mail_account_new(const Settings *settings, json_object *stored);
void mail_account_free(MailAccount *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MailAccount, mail_account_free)
