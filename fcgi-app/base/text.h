/* Text as the rest of the program wants it: valid UTF-8 with no NUL inside. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TIMESTAMP_SIZE sizeof "2000-01-01T00:00:00.000Z"

/* Writes microseconds since the epoch as ISO 8601 in UTC, and returns `out`. */
char *text_timestamp(gint64 microseconds, char out[TIMESTAMP_SIZE]);

/* Whether the text is NULL or nothing but white space. */
bool text_is_blank(const char *text);

/* A copy of at most `max_chars` characters, ending in an ellipsis if it was cut. */
char *text_shorten(const char *text, size_t max_chars);

/* Whether one of the NULL-terminated pieces occurs, in any case. Far cheaper than a pattern. */
bool text_holds_any(const char *text, const char *const *pieces);

/* Whether the case-blind regular expression matches anywhere in the text. */
bool text_matches(const char *text, const char *pattern);

/* The first match of a case-blind expression (its first group, if it has one), or NULL. */
char *text_find(const char *text, const char *pattern);

/*
 * Takes `text`, and replaces each match of a multi-line expression. A text that exceeds the regex
 * engine's limits is returned unchanged.
 */
char *text_rewrite(char *text, const char *pattern, const char *replacement);

/* Appends text so that a Markdown renderer shows it letter for letter. */
void text_append_literal(GString *markdown, const char *text);

/* The same, as a link to an http(s) address, unless that is NULL. */
void text_append_link(GString *markdown, const char *text, const char *url);
