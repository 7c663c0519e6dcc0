/* What the readers of a platform's orders and products share. */
#pragma once

#include "base/json.h"

/* A member's text, or NULL if it is blank. */
const char *entry_text(json_object *object, const char *key);

/* Whether the member is that word, in any case: GraphQL shouts what REST whispers. */
bool entry_says(json_object *object, const char *key, const char *word);

/* Whether the member is there, even if it is null. */
bool entry_has(json_object *object, const char *key);

/*
 * Copies members under new names, given in pairs: the plain key, then the platform's. A platform
 * cannot be asked to mend a value, so a bad one is left out.
 */
void entry_copy(json_object *plain, json_object *from, const char *const *pairs);
#define COPY(plain, from, ...) entry_copy(plain, from, (const char *const[]){__VA_ARGS__, NULL})

/* Adds a value to a list, which is made if need be. Takes the value over, and returns it. */
json_object *entry_append(json_object *plain, const char *list, json_object *value);

/* Copies one of WooCommerce's times, such as date_created, in UTC where the entry has that. */
void entry_copy_time(json_object *plain, const char *field, json_object *from, const char *key);
