/* Fetches the pages that are due: new addresses at once, and each again after a day. */
#pragma once

#include <signal.h>

#include "base/settings.h"

bool pages_refresh(const Settings *settings, GError **error);

/* A thread that does so until `stop` is set, since a slow site must not hold up the outbox. */
typedef struct page_refresher PageRefresher;
PageRefresher *page_refresher_start(const Settings *settings, const volatile sig_atomic_t *stop);
void page_refresher_free(PageRefresher *refresher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PageRefresher, page_refresher_free)
