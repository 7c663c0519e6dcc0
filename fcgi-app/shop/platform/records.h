/* A platform's records into the database, through the import engine. */
#pragma once

#include "db/db.h"
#include "shop/platform/connector.h"

/*
 * Stores records that were just read. One that the engine refuses is noted for the console, and
 * costs no other. The `asked` ids, if given, that are not among them are removed.
 */
bool records_store(Db *db, const Platform *platform, const char *resource, json_object *records,
                   json_object *asked, GError **error);

/* The list of their ids. */
json_object *records_ids(json_object *records);

/* The record in a webhook's body. */
json_object *records_of_delivery(const char *resource, json_object *body);

/*
 * Applies a stored webhook and deletes it, unless that means waiting for a lock. One that is
 * refused is deleted too. `was_news`, if given, is set to false for the deletion of a stranger.
 */
bool records_apply_delivery(Db *db, const char *id, bool *was_news, GError **error);
