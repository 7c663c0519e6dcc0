/* Orders as Shopify's and WooCommerce's webhooks and REST APIs write them. */
#pragma once

#include "base/json.h"

/*
 * The same order with the keys of a plain file; {} for a draft that nobody has placed; or NULL if
 * the entry is from neither platform. "snapshot_of" names the platform, and says that this is all
 * that it knew of the order at "updated_at".
 */
json_object *platform_order(json_object *entry);
