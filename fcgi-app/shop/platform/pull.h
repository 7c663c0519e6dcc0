/* Reading what has changed on the platform. */
#pragma once

#include "db/db.h"
#include "shop/platform/connector.h"

/*
 * Brings orders, products and pages up to date, with one request each if nothing has changed. It
 * carries on where an earlier pull was cut off, and runs the errands between pages.
 */
bool pull_changes(Db *db, Platform *platform, GError **error);
