/* Asking the model that RECEIPT_BACKEND names to read a bill. */
#pragma once

#include "base/settings.h"
#include "clients/http.h"

/* The model's answer, unchecked. `deadline` is by g_get_monotonic_time(). */
char *bill_model_ask(Http *http, const Settings *settings, const char *instructions,
                     const char *bill, gint64 deadline, GError **error);
