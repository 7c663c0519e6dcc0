/* The shop's connection to its platform. sql/functions/platform/ has the rules. */
#pragma once

#include "base/settings.h"
#include "db/db.h"
#include "shop/platform/connector.h"

/* The connector of that name, or NULL. */
const struct connector *platform_connector(const char *name);

/*
 * Checks what the owner typed, and returns the state of a connection that is yet to be tried. Any
 * argument may be NULL.
 */
json_object *platform_describe(const char *name, const char *address, const char *key,
                               const char *secret, const char *token, GError **error);

/* Whether a host is this machine. */
bool platform_is_loopback(const char *host);

/* Whether the settings name a platform, which then cannot be changed in the console. */
bool platform_is_set(const Settings *settings);

/* Stores the connection that the settings name, if they name one. */
bool platform_adopt(const Settings *settings, Db *db, GError **error);

/* Shares the state. Returns NULL if it names no platform. */
Platform *platform_new(json_object *state);
void platform_free(Platform *platform);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Platform, platform_free)

/* Has the connector inspect the platform, and keeps the facts in the state. `writes` may be NULL.
 */
bool platform_inspect(Platform *platform, json_object *writes, GError **error);

/* Tells this connection from a later one, for the functions that take p_connected_at. */
const char *platform_stamp(const Platform *platform);

/* What the owner is told of a failure. */
const char *platform_trouble(const GError *error);
