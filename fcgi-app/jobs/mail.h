/* Turns a claimed row of the outbox into a mail. */
#pragma once

#include "clients/courier.h"
#include "db/db.h"
#include "shop/mail_account.h"

/* GMime must have been started. */
bool mail_send(Courier *courier, const MailAccount *account, Db *db, json_object *delivery,
               GError **error);
