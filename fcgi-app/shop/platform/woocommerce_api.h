/* Requests to a WordPress site that runs WooCommerce. A route is such as "wc/v3/orders?page=2". */
#pragma once

#include "shop/platform/connector.h"

#define WOO_PER_PAGE 100

/* Finds out how this host takes routes and keys, and notes that among the facts. */
bool woo_find_way_in(Platform *platform, GError **error);

/* The reply to a request for the formatted route. Takes over the body, which may be NULL. */
G_GNUC_PRINTF(5, 6)
json_object *woo_call(Platform *platform, GError **error, const char *method, json_object *body,
                      const char *format, ...);

/* A reply that must be a list. */
json_object *woo_list(Platform *platform, const char *target, GError **error);

/* Every page of a short list of WooCommerce's, such as "webhooks". */
json_object *woo_list_all(Platform *platform, const char *route, GError **error);
