/* multipart/form-data. */
#pragma once

#include "server/request.h"

/* The parts, as `struct upload` by field name. `content_type` may be NULL. */
GHashTable *form_parse(const char *content_type, GBytes *body, GError **error);
