/* Sends what waits in the outbox, and records how each delivery ended. */
#pragma once

#include "base/settings.h"
#include "clients/courier.h"
#include "db/db.h"

/* Borrows `db`. Call it before any thread that handles mail is started. */
Courier *outbox_courier_new(Db *db);

/* Tells the database whether there is a mail server. */
bool outbox_announce(const Settings *settings, Db *db, GError **error);

/* Claims what is due, and hands it to the courier. */
bool outbox_send_due(const Settings *settings, Db *db, Courier *courier, GError **error);
