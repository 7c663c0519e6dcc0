/* What does not wait for the next pull: approvals to carry out, and records to read again. */
#pragma once

#include "db/db.h"
#include "shop/platform/connector.h"

/* Does all that is due. A failure of one errand is logged, and it comes due again. */
bool errands_run(Db *db, Platform *platform, GError **error);

/* Reads these records again and stores them, or removes those that are gone. */
bool errands_read_again(Db *db, Platform *platform, const char *resource, json_object *ids,
                        GError **error);
