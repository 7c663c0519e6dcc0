#include "jobs/outbox.h"

#include "base/log.h"
#include "base/mime.h"
#include "jobs/mail.h"
#include "jobs/webhook.h"

/* If this cannot be recorded the claim lapses, and the message goes out again under its key. */
static void settle(const char *id, enum outcome outcome, const char *failure, void *db)
{
    static const char *const names[] = {
        [OUTCOME_SENT] = "sent",
        [OUTCOME_PASSING] = "passing",
        [OUTCOME_FINAL] = "final",
        [OUTCOME_ACCOUNT] = "account",
    };
    g_autoptr(GError) error = NULL;

    if (failure)
        log_error("delivery %s: %s", id, failure);
    if (!db_run(db, "select jobs.settle_delivery($1, $2, $3)", DB_ARGS(id, names[outcome], failure),
                &error))
        log_error("delivery %s: %s", id, error->message);
}

Courier *outbox_courier_new(Db *db)
{
    g_mime_init();
    db_run(db, "select jobs.announce_start()", DB_NO_ARGS, NULL);
    return courier_new(settle, db);
}

bool outbox_announce(const Settings *settings, Db *db, GError **error)
{
    return db_run(db, "select jobs.announce_mail($1)", DB_ARGS(DB_FLAG(settings->smtp_url)), error);
}

bool outbox_send_due(const Settings *settings, Db *db, Courier *courier, GError **error)
{
    g_autoptr(json_object) due = db_call(db, "select jobs.claim_deliveries($1)",
                                         DB_ARGS(DB_FLAG(settings->smtp_url)), error);
    g_autoptr(MailAccount) account =
        mail_account_new(settings, json_object_get(json_get(due, "account")));

    JSON_FOREACH (delivery, json_get(due, "deliveries")) {
        if (!json_get(delivery, "recipient"))
            webhook_send(courier, settings, delivery);
        else if (!mail_send(courier, account, db, delivery, error))
            return false;
    }
    return due != NULL;
}
