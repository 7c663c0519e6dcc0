/* What a mail may cost. GMime spends about a kilobyte on each part and header, however small. */
#pragma once

#include "base/error.h"
#include "base/mime.h"

#define MAX_MAIL_MIB 25
#define MAX_MAIL_BYTES ((size_t)MAX_MAIL_MIB << 20)

/* Parses a mail. One past the limits on size, headers, parts or nesting is ERROR_TOO_LARGE. */
GMimeMessage *limits_parse(GBytes *raw, GError **error);
