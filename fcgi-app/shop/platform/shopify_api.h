/* Requests to Shopify's Admin GraphQL API. */
#pragma once

#include "shop/platform/connector.h"

/*
 * Runs an operation of data/platforms/shopify.graphql and returns its data, in which each sum of
 * money is its amount alone. Takes over the variables, which may be NULL. The user errors of a
 * mutation, at result.errors, are a failure.
 */
json_object *shopify_call(Platform *platform, const char *operation, json_object *variables,
                          GError **error);

/* The same, for a mutation of which only the success matters. */
bool shopify_mutate(Platform *platform, const char *mutation, json_object *variables,
                    GError **error);

/* The value at a dotted path, borrowed; a list gives its first element. */
json_object *shopify_at(json_object *data, const char *path);
const char *shopify_text(json_object *data, const char *path);

/* "gid://shopify/Order/123", of "Order" and "123". */
json_object *shopify_gid(const char *type, const char *number);
