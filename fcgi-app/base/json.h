/* json-c with the sharp edges taken off. Every reader here accepts NULL and wrong types. */
#pragma once

#include <json-c/json.h>

#include "base/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/*
 * Parses one whole JSON value; a negative length means up to the NUL. Invalid UTF-8, nesting past
 * 32 levels, trailing text and a bare null are refused with ERROR_INVALID. A \u0000 becomes
 * U+FFFD, so every string in the result is a whole C string that PostgreSQL accepts.
 */
json_object *json_parse(const char *text, gssize length, GError **error);

/* Compact JSON on one line, borrowed from the value until it changes. */
const char *json_dump(json_object *value);

/* Appends `length` bytes of UTF-8 as a quoted JSON string; a negative length means all. */
void json_append_string(GString *out, const char *text, gssize length);

/* Members of an object, borrowed: NULL, 0 or false where missing or null. */
json_object *json_get(json_object *object, const char *key);
const char *json_get_text(json_object *object, const char *key);
gint64 json_get_int(json_object *object, const char *key);
double json_get_double(json_object *object, const char *key);
bool json_get_bool(json_object *object, const char *key);

/* Sets a member. json_set takes over the value; NULL text is stored as null. */
void json_set(json_object *object, const char *key, json_object *value);
void json_set_text(json_object *object, const char *key, const char *text);
void json_set_int(json_object *object, const char *key, gint64 number);
void json_set_double(json_object *object, const char *key, double number);
void json_set_bool(json_object *object, const char *key, bool truth);

/* A new object of text members: json_texts("query", query, "page", page, NULL). */
json_object *json_texts(const char *key, ...) G_GNUC_NULL_TERMINATED;

size_t json_length(json_object *array);
json_object *json_at(json_object *array, size_t index);

/* Runs a statement for each element of an array, borrowed as `item`, at `item##_index`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here. */
#define JSON_FOREACH(item, array)                                                                  \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                   \
        for (json_object *item##_all = (array), *item;                                             \
             (item = json_at(item##_all, item##_index), item##_index < json_length(item##_all));   \
             item##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */
