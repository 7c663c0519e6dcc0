/* Reading a mail's headers. Every text that comes from here is valid UTF-8. */
#pragma once

#include <stdbool.h>

#include "base/mime.h"

/* The decoded value, or NULL. */
char *header_text(GMimeMessage *message, const char *name);

/* Whether the header is there, and the case-blind expression matches it. */
bool header_matches(GMimeMessage *message, const char *name, const char *pattern);

/* The addresses that a header lists, in lower case; those in groups too. Never NULL. */
char **header_addresses(GMimeMessage *message, const char *name);

/* The first of those, or NULL; and the name that stands beside it, or NULL. */
char *header_address(GMimeMessage *message, const char *name);
char *header_person(GMimeMessage *message, const char *name);

/* Call before reading a subject, name or file name from a message or a part. */
void headers_prepare(GMimeObject *object);
