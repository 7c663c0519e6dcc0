/* What forms and mail both need of GMime. */
#pragma once

#include <gmime/gmime.h>

/* A parser over a copy of `head` followed by `body`. Starts GMime if need be. */
GMimeParser *mime_parser_new(const char *head, GBytes *body);

/* A part's bytes, with its transfer encoding undone. */
GBytes *mime_content(GMimePart *part);
