/* Fetches the encoder's files from their publishers. */
#pragma once

#include "base/settings.h"

/* Downloads each file that is missing or cut short, and tells of its progress on stderr. */
bool model_files_fetch(const Settings *settings, GError **error);
