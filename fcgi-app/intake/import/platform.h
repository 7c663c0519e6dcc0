/* Orders and products as Shopify's and WooCommerce's webhooks and APIs write them. */
#pragma once

#include "base/json.h"

/*
 * The same order with the keys of a plain file; {} for a draft that nobody has placed; or NULL if
 * the entry is from neither platform. "snapshot_of" names the platform, and says that this is all
 * that it knew of the order at "updated_at".
 */
json_object *platform_order(json_object *entry);

/*
 * A record is one thing on a platform: its "id" there, and the "rows" that it gives the import
 * engine, of which there may be none.
 *
 * That of an order also has what was "paid", the amounts of its "refunds", their "refund_notes",
 * and "refunds_itself": whether the platform can send the money back, where the entry says.
 */
json_object *platform_order_record(json_object *entry);

/*
 * That of a product has a row for each variant, and "changed_at". A row's "shelf" is {is_tracked,
 * count, holder}, where the holder is what the platform books the stock on. With "is_partial",
 * the product may have more variants than these. A WooCommerce product takes its variations from
 * the member "variants".
 */
json_object *platform_product_record(json_object *entry);
