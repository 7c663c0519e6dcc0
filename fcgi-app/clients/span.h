/*
 * Reads JSON in place. A model sends a document for each token, and a json-c tree for each would
 * cost more than the rest of the turn. Nothing is validated: malformed JSON reads as missing.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The text of one value; empty for one that is missing or null. */
struct span {
    const char *at, *end;
};

/* The value that the text begins with; empty if it is cut short. */
struct span span_of(const char *text, size_t length);

/* Whether the value begins with this character: '"', '{' or '['. */
bool span_opens(struct span value, char bracket);

/* Whether the value is this string, written without escapes. */
bool span_is(struct span value, const char *text);

/* Steps through an object or, with no `key`, an array. `rest` starts as the whole of it. */
bool span_next(struct span *rest, struct span *key, struct span *value);

struct span span_get(struct span object, const char *key);

/* A whole number that is not negative, or else -1. */
gint64 span_count(struct span value);

/*
 * Appends a string's content, which may not be valid UTF-8. Half a surrogate pair is kept as three
 * bytes, and joins its other half even when that comes in the next call.
 */
void span_append_text(GString *out, struct span value);
