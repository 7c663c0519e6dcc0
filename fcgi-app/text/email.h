/* E-mail addresses in text. What the database will store is decided in base/email.sql. */
#pragma once

#include <stdbool.h>

/* The first address in the text, in lower case, or NULL. */
char *email_find(const char *text);

/* The same, passing over one that is withdrawn: "not jo@old.example". */
char *email_find_meant(const char *text);

/* The address in "jo at example dot com" or "jo @ example.com", or a lone mistyped one; or NULL. */
char *email_find_garbled(const char *text);

/* Whether the whole text has the form of one address. */
bool email_is_address(const char *text);

/* A copy with a space in place of each address, even a mistyped one. */
char *email_blank_out(const char *text);
