/* Asking the model that RECEIPT_BACKEND names to read a bill. */
#pragma once

#include "base/settings.h"
#include "clients/http.h"

/* The model's answer, unchecked. `deadline` is by g_get_monotonic_time(). */
char *bill_model_ask(Http *http, const Settings *settings, const char *instructions,
                     const char *bill, gint64 deadline, GError **error);

/* The same of RECEIPT_VISION_MODEL, shown a picture with this media type. */
char *bill_model_look(Http *http, const Settings *settings, const char *instructions,
                      GBytes *picture, const char *type, gint64 deadline, GError **error);
