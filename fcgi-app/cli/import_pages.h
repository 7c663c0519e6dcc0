/* shopdesk import pages */
#pragma once

#include "base/settings.h"

/* `places` are files, folders and addresses, ended by NULL. */
bool import_pages(const Settings *settings, char **places, bool dry_run, bool replace,
                  GError **error);
