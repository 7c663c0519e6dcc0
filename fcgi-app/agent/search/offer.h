/* A product as an answer shows it: the variants that were asked for, at today's price and stock. */
#pragma once

#include "db/db.h"
#include "search/wish.h"

/*
 * {title, url, image_url, variants, choice, is_chosen}, with only the variants that the query and
 * the wish ask for; all of them if none fits. `earlier` is a `choice` to go on from, or NULL.
 * `variants` is empty if the product has gone since it was indexed.
 */
json_object *offer_of(Db *db, const char *title, Query *query, const struct wish *wish,
                      json_object *earlier, GError **error);

/* Whether a variant can be ordered, if only on backorder. */
bool offer_can_be_had(json_object *offer);

/* The variant with the lowest price if `order` is 1, and with the highest if it is -1. */
json_object *offer_by_price(json_object *offer, int order);
